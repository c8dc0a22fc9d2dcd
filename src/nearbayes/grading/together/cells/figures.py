"""Draws a figure inside the worker, which is most of the cost of a notebook that plots."""

import io
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SCALE = 0.8
_MARGIN_INCHES = 1.0
_PADDING = 6


def png(figure: "Figure") -> bytes:
    """Draw the figure with its labels and legends, even those outside its frame.

    Jupyter draws twice, to measure those first. Drawing once on a larger sheet and trimming that
    takes half the time, and is enough unless something reaches the sheet's edge.
    """
    from PIL import Image, ImageChops

    dpi, drawn, trimmed = figure.dpi * _SCALE, io.BytesIO(), io.BytesIO()
    for axes in figure.axes:
        axes.apply_aspect()
    sheet = figure.bbox_inches.padded(_MARGIN_INCHES)
    figure.canvas.print_figure(drawn, format="tiff", dpi=dpi, bbox_inches=sheet)
    image = Image.open(drawn).convert("RGB")
    blank = Image.new("RGB", image.size, image.getpixel((0, 0)))
    left, top, right, bottom = ImageChops.difference(image, blank).getbbox() or (0, 0, 0, 0)
    if min(left, top, image.width - right, image.height - bottom) < _PADDING:
        figure.canvas.print_figure(trimmed, format="png", dpi=dpi, bbox_inches="tight")
    else:
        box = left - _PADDING, top - _PADDING, right + _PADDING, bottom + _PADDING
        image.crop(box).save(trimmed, "png", compress_level=3)
    return trimmed.getvalue()
