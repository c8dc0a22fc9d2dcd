"""Run a lab script in this process, and hand on what it shows."""

import contextlib
import io
import logging
import traceback
import warnings
from typing import Any
from unittest.mock import patch

import matplotlib
import matplotlib.pyplot as plt
import msgspec
from matplotlib.font_manager import fontManager

from nearbayes.learning.labs.datasets import Dataset
from nearbayes.learning.labs.output import Block, Failure, Figure, Printed
from nearbayes.learning.labs.setting import SETTING, Setting
from nearbayes.locale import tr
from nearbayes.text import Language, Text

MAX_PRINTED = 50_000
MAX_BLOCKS = 100
CHINESE_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC", "WenQuanYi Zen Hei"),
    *("Microsoft YaHei", "SimHei", "PingFang SC", "Hiragino Sans GB", "Arial Unicode MS"),
)
AT_LINE = tr("Line {line}: {error}")
CUT = tr("The rest of the output was left out.")


def run_script(source: str, filename: str, setting: Setting, image_format: str = "png") -> None:
    """Run it. `plt.show()` and the script's end show its figures, and an error is a `Failure`."""

    def show_figures(*_: object, **__: object) -> None:
        for number in plt.get_fignums():
            figure, image = plt.figure(number), io.BytesIO()
            figure.savefig(image, format=image_format)
            plt.close(figure)
            setting.show(Figure(str(figure.get_label() or number), image.getvalue()))

    matplotlib.use("agg")
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    token = SETTING.set(setting)
    try:
        with (
            plt.rc_context(_style(image_format)),
            patch.object(plt, "show", show_figures),
            warnings.catch_warnings(),
        ):
            warnings.filterwarnings("ignore", "Glyph .* missing from")
            exec(compile(source, filename, "exec"), {"__name__": "__main__"})
            show_figures()
    except SystemExit as stop:
        if isinstance(stop.code, str):
            setting.show(Failure(stop.code))
        elif stop.code:  # also how rich ends the program when its reader has gone
            raise
    except BrokenPipeError:
        raise
    except Exception as error:
        setting.show(Failure(_describe(error, filename)[setting.language]))
    finally:
        SETTING.reset(token)
        plt.close("all")


def record_script(
    source: str, filename: str, language: Language, datasets: dict[str, Dataset]
) -> Any:
    """Run it and return its blocks, printing included, as plain data for a worker's wire."""
    recorder = _Recorder()
    with contextlib.redirect_stdout(recorder), contextlib.redirect_stderr(recorder):
        try:
            run_script(source, filename, Setting(language, datasets, recorder.show), "svg")
        except SystemExit as stop:
            recorder.show(Failure(f"SystemExit: {stop.code}"))
    blocks = [*recorder.blocks, Printed(CUT[language])] if recorder.cut else recorder.blocks
    return msgspec.to_builtins(blocks, builtin_types=(bytes,))


class _Recorder(io.StringIO):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self.room = MAX_PRINTED
        self.cut = False

    def show(self, block: Block) -> None:
        if len(self.blocks) < MAX_BLOCKS or isinstance(block, Failure):
            self.blocks.append(block)
        else:
            self.cut = True

    def write(self, text: str) -> int:
        kept = text[: self.room]
        self.room -= len(kept)
        self.cut |= kept != text
        if self.blocks and isinstance(self.blocks[-1], Printed):
            self.blocks[-1].text += kept
        elif kept:
            self.show(Printed(kept))
        return len(text)


def _style(image_format: str) -> Any:
    # A confined worker cannot read the system's fonts, so an SVG leaves its text to the browser.
    installed = set(fontManager.get_font_names() if image_format == "png" else ())
    return {
        "font.family": ["sans-serif", *[font for font in CHINESE_FONTS if font in installed][:1]],
        "figure.constrained_layout.use": True,
        "savefig.dpi": 120,
        "svg.fonttype": "none",
        "text.parse_math": False,  # a topic may be called "$5 to $10"
    }


def _describe(error: Exception, filename: str) -> Text:
    """The error and the script's own line, with none of the libraries' frames."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == filename]
    detail = str(error)
    if isinstance(error, SyntaxError) and error.filename == filename:
        lines, detail = [error.lineno], error.msg
    what = f"{type(error).__name__}: {detail}"[:2000]
    return AT_LINE.format(line=lines[-1], error=what) if lines else Text.verbatim(what)
