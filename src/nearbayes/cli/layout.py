"""Wrapped text and tables as lines for a terminal, laid out by rich."""

import io
import re
import shutil
from collections.abc import Sequence

from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text as Styled

MAX_COLUMNS = 100
# rich breaks lines only at white space, and Chinese has none. This is white space of no width.
BREAK = "\x1f"
_CHINESE, _CLOSING = "[\u2e80-\ud7ff\uff01-\uff60]", "[，。、；：？！）”]"
_BREAKABLE = re.compile(rf"(?:(?<={_CHINESE})|(?={_CHINESE}))(?<![（“\s])(?!{_CLOSING}|\s)")


def columns() -> int:
    """Return the width that prose is wrapped to."""
    return min(shutil.get_terminal_size().columns, MAX_COLUMNS) - 1


def breakable(text: str) -> str:
    """Let a line break beside any Chinese character, but not on the inside of punctuation."""
    return _BREAKABLE.sub(BREAK, text)


def lines(renderable: RenderableType, columns: int = 10_000) -> list[str]:
    """Return the lines with their ANSI styles, which `click.echo` drops outside a terminal."""
    file = io.StringIO()
    console = Console(
        file=file, width=columns, height=25, color_system="standard", force_jupyter=False
    )
    console.print(renderable)
    return [line.rstrip() for line in file.getvalue().replace(BREAK, "").splitlines()]


def width(text: str) -> int:
    return cell_len(Styled.from_ansi(text).plain)


def wrap(text: str, columns: int, label: str = "") -> str:
    """Fill lines of `columns` cells. The first starts with `label`, and the rest hang under it."""
    filled = lines(Styled(breakable(text)), max(columns - len(label), 2))
    return label + ("\n" + " " * len(label)).join(filled)


def table(rows: Sequence[Sequence[str]], gap: int = 2) -> list[str]:
    grid = Table.grid(padding=(0, gap))
    for row in rows:
        grid.add_row(*map(Styled.from_ansi, row))
    return lines(grid) if rows else []


def beside(left: list[str], right: list[str], columns: int) -> list[str]:
    """Put two blocks side by side if they fit, or else one under the other."""
    joined = table([["\n".join(left), "\n".join(right)]], gap=3) if left and right else []
    return joined if joined and max(map(width, joined)) <= columns else left + right
