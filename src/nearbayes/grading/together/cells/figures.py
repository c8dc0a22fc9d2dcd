"""Draws a figure inside the worker, which is most of the cost of a notebook that plots."""

import io
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SCALE = 0.8
_MARGIN_INCHES = 1.0
_PADDING = 6


class _Pixels(io.BytesIO):
    """Keeps the rows of RGBA values that Agg writes, without copying them."""

    def write(self, data: Any) -> int:
        self.rgba = np.asarray(data)
        return self.rgba.nbytes


def png(figure: "Figure") -> bytes:
    """Draw the figure with its labels and legends, even those outside its frame.

    Jupyter draws twice, to measure those first. Drawing once on a larger sheet and trimming that
    takes half the time, and is enough unless something reaches the sheet's edge.
    """
    from PIL import Image

    dpi, drawn, trimmed = figure.dpi * _SCALE, _Pixels(), io.BytesIO()
    for axes in figure.axes:
        axes.apply_aspect()
    sheet = figure.bbox_inches.padded(_MARGIN_INCHES)
    backend = None if hasattr(figure.canvas, "buffer_rgba") else "agg"
    figure.canvas.print_figure(drawn, format="rgba", dpi=dpi, bbox_inches=sheet, backend=backend)
    image, colours = Image.fromarray(drawn.rgba), drawn.rgba.view("<u4")[..., 0] & 0xFFFFFF
    left, top, right, bottom = Image.fromarray(colours != colours[0, 0]).getbbox() or (0, 0, 0, 0)
    if min(left, top, image.width - right, image.height - bottom) < _PADDING:
        figure.canvas.print_figure(trimmed, format="png", dpi=dpi, bbox_inches="tight")
    else:
        box = left - _PADDING, top - _PADDING, right + _PADDING, bottom + _PADDING
        image.crop(box).convert("RGB").save(trimmed, "png", compress_level=3)
    return trimmed.getvalue()
