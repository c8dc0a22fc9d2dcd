"""Collects a cell's outputs inside the worker, as a Jupyter kernel would send them."""

import io
import os
import sys
import tempfile
from base64 import b64encode
from typing import IO, Any, Literal

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.formatters import DisplayFormatter

from nearbayes.grading.together.cells.figures import png
from nearbayes.grading.together.cells.outcome import MAX_IMAGE_BYTES, MAX_OUTPUTS, MAX_TEXT, Output

_IMAGES = ("image/png", "image/jpeg")
_KEPT = ("text/plain", "text/markdown", "text/latex", *_IMAGES)


class Recorder:
    """The outputs of the running cell. Past the limits, it keeps only what can decide a score."""

    def __init__(self) -> None:
        self._errors: IO[bytes] = io.BytesIO()
        self.clear()

    def watch_descriptor(self) -> None:
        """Keep what is written to descriptor 2, which a kernel shows as text on stderr."""
        self._errors = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        os.dup2(self._errors.fileno(), 2)

    def written_to_descriptor(self) -> list[Output]:
        self._errors.seek(0)
        text = self._errors.read(MAX_TEXT).decode(errors="replace")
        self._errors.truncate(self._errors.seek(0))
        return [Output("stderr", text)] if text else []

    def clear(self) -> None:
        self.outputs: list[Output] = []
        self.clears_next = False
        self._text_left, self._image_left = MAX_TEXT, MAX_IMAGE_BYTES

    @property
    def has_room(self) -> bool:
        return len(self.outputs) < MAX_OUTPUTS and self._image_left > 0

    def write(self, kind: Literal["stdout", "stderr"], text: str) -> None:
        if self.clears_next:
            self.clear()
        if self._text_left <= 0 and kind == "stdout":
            return
        kept = text[: max(self._text_left, 0)]
        self._text_left -= len(kept)
        if self.outputs and self.outputs[-1].kind == kind:
            self.outputs[-1].text += kept
        else:
            self.add(Output(kind, kept))

    def add(self, output: Output) -> None:
        if self.clears_next:
            self.clear()
        if self.has_room or all(other.kind != output.kind for other in self.outputs):
            self._image_left -= len(output.image)
            if self._image_left < 0:
                output.image = ""
            self.outputs.append(output)


recorder = Recorder()


def output_of(kind: Literal["display", "result"], data: dict[str, Any]) -> Output:
    """Keep the parts of a MIME bundle that are safe to show."""
    image = next((data[name] for name in _IMAGES if name in data), "")
    text, markdown = data.get("text/plain", ""), data.get("text/markdown") or data.get("text/latex")
    image = b64encode(image).decode() if isinstance(image, bytes) else str(image)
    return Output(kind, str(text)[:MAX_TEXT], str(markdown or "")[:MAX_TEXT], image)


class Stream(io.TextIOBase):
    """Takes the place of `sys.stdout` or `sys.stderr`."""

    encoding = "utf-8"

    def __init__(self, name: Literal["stdout", "stderr"]) -> None:
        self.name = name

    def fileno(self) -> int:
        return 1  # it leads nowhere, as a kernel's leads past the cell's outputs

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if text:
            recorder.write(self.name, text)
        return len(text)


class ResultHook(DisplayHook):
    """Records the value of a cell's last expression."""

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: object = None) -> None:
        recorder.add(output_of("result", format_dict))

    def finish_displayhook(self) -> None:
        self._is_active = False


class Publisher(DisplayPublisher):
    """Records what a cell passes to `display`."""

    def publish(self, data: dict[str, Any], *args: object, **kwargs: object) -> None:
        recorder.add(output_of("display", data))

    def clear_output(self, wait: bool = False) -> None:
        if wait:
            recorder.clears_next = True
        else:
            recorder.clear()


class Formatter(DisplayFormatter):
    """Computes only the formats that are kept, and draws every figure as a PNG."""

    def format(self, obj: object, include: Any = None, exclude: Any = None) -> Any:
        figures = sys.modules.get("matplotlib.figure")
        if not (figures and isinstance(obj, figures.Figure)):
            return super().format(obj, include or _KEPT, exclude)  # type: ignore[no-untyped-call]
        data: dict[str, Any] = {"text/plain": repr(obj)}
        if recorder.has_room and (obj.axes or obj.lines):
            data["image/png"] = png(obj)
        return data, {}
