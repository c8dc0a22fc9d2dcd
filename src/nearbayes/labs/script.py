"""Runs a script in this process, and passes its figures and its error on as blocks."""

import io
import logging
import re
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from nearbayes.grading.feedback.syntax_errors import explain_syntax_error
from nearbayes.labs.environment import CURRENT, Environment
from nearbayes.labs.output import Figure, ScriptError
from nearbayes.locale import tr
from nearbayes.text import Language

MAX_LINES = 5
MAX_ERROR = 2000  # characters
QUOTED_FRAMES = re.compile(r"^Traceback \(most recent call last\):\n(?: .*\n)+", re.M)
CHINESE_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC", "WenQuanYi Zen Hei"),
    *("Microsoft YaHei", "SimHei", "PingFang SC", "Hiragino Sans GB", "Arial Unicode MS"),
)
NO_INPUT = tr("Nobody can type here, so input() has nothing to read. Put the value in the code.")
NO_MEMORY = tr(
    "The code needed more memory than it may use. Look for a list that grows without end, "
    "or for a very large array."
)


def run_script(
    source: str,
    filename: str,
    environment: Environment,
    image_format: str = "png",
    namespace: dict[str, Any] | None = None,
) -> None:
    """Run the source as `__main__`. An exception or a failing exit is shown as a `ScriptError`.

    The script's end shows its figures, and so does `plt.show()` if pyplot is imported already.
    """
    namespace = {} if namespace is None else namespace
    namespace.update(__name__="__main__", __file__=filename)
    token = CURRENT.set(environment)
    try:
        with _showing_figures(environment, image_format):
            exec(compile(source, filename, "exec"), namespace)
    except BrokenPipeError:
        raise
    except SystemExit as stop:
        if stop.code:
            message = stop.code if isinstance(stop.code, str) else f"SystemExit: {stop.code}"
            environment.show(ScriptError(message))
    except Exception as error:
        if isinstance(error, MemoryError):  # describing it needs memory too
            traceback.clear_frames(error.__traceback__)
            namespace.clear()
        environment.show(_describe(error, filename, environment.language))
    finally:
        CURRENT.reset(token)


def short_stack(innermost_first: list[int]) -> list[int]:
    """Shorten a stack of line numbers: a recursion names each of its lines once."""
    return list(dict.fromkeys(innermost_first))[:MAX_LINES]


@contextmanager
def _showing_figures(environment: Environment, image_format: str) -> Iterator[None]:
    show = partial(_show_figures, environment, image_format)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|FigureCanvasAgg is non-inter")
        if not (plt := sys.modules.get("matplotlib.pyplot")):
            yield
            show()  # the script may have imported it after all
            return
        logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
        plt.switch_backend("agg")
        original = plt.show
        vars(plt)["show"] = show
        try:
            with plt.rc_context(_style(image_format)):
                yield
                show()
        finally:
            vars(plt)["show"] = original
            plt.close("all")


def _show_figures(environment: Environment, image_format: str, *_: object, **__: object) -> None:
    if not (plt := sys.modules.get("matplotlib.pyplot")):
        return
    for number in plt.get_fignums():
        figure, image = plt.figure(number), io.BytesIO()
        figure.savefig(image, format=image_format)
        plt.close(figure)
        environment.show(Figure(str(figure.get_label() or number), image.getvalue()))


def _style(image_format: str) -> dict[str, Any]:
    from matplotlib.font_manager import fontManager

    # An SVG leaves its text to the browser, which has the reader's own fonts.
    installed = set(fontManager.get_font_names() if image_format == "png" else ())
    return {
        "font.family": ["sans-serif", *[font for font in CHINESE_FONTS if font in installed][:1]],
        "figure.constrained_layout.use": True,
        "savefig.dpi": 120,
        "svg.fonttype": "none",
    }


def _describe(error: Exception, filename: str, language: Language) -> ScriptError:
    """Return the error with the script's own lines, and none of the libraries' frames."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if line and frame.f_code.co_filename == filename]
    if isinstance(error, SyntaxError) and error.filename == filename:
        advice = explain_syntax_error(f"{type(error).__name__}: {error.msg}")
        return ScriptError(advice[language], [error.lineno or 1])
    text, *causes = QUOTED_FRAMES.split("".join(traceback.format_exception_only(error)).strip())
    if causes:  # a message may quote other errors, as scikit-learn's does when every fit has failed
        text = "\n\n".join(part.partition("\n\n")[0] for part in (causes[-1], text))
    elif isinstance(error, MemoryError):
        text = f"MemoryError. {NO_MEMORY[language]}"
    elif text == "EOFError: EOF when reading a line":
        text = f"EOFError. {NO_INPUT[language]}"
    return ScriptError(text[:MAX_ERROR], short_stack(lines[::-1]))
