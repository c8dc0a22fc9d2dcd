"""Lines for a terminal, where a Chinese character is two cells wide and may end a line."""

import re
import unicodedata
from collections.abc import Sequence

WIDE = "\u2e80-\ud7ff\uff01-\uff60"
CLOSING = "，。、；：？！）”"
# A break may come before a word or a Chinese character, but not before a closing mark.
PIECE = re.compile(rf"\s*[（“]*(?:[{WIDE}]|[^\s{WIDE}“]+|“)[{CLOSING}]*")
STYLE = re.compile(r"\x1b\[[\d;]*m")


def width(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(char) in "WF" else not unicodedata.combining(char)
        for char in STYLE.sub("", text)
    )


def wrap(text: str, columns: int, label: str = "") -> str:
    """Fill lines of `columns` cells. The first starts with `label`; the rest hang under it."""
    room = columns - width(label)
    lines = []
    for paragraph in text.split("\n"):
        line, used = "", 0
        for piece in PIECE.findall(paragraph.rstrip()):
            if line and used + width(piece) > room:
                lines.append(line)
                line, used, piece = "", 0, piece.lstrip()
            line += piece
            used += width(piece)
        lines.append(line)
    return label + ("\n" + " " * width(label)).join(lines)


def table(rows: Sequence[Sequence[str]], gap: int = 2) -> list[str]:
    """Align the cells of rows that are equally long."""
    widths = [max(map(width, column)) + gap for column in zip(*rows, strict=True)]
    return [
        "".join(
            cell + " " * (room - width(cell)) for cell, room in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]


def beside(left: list[str], right: list[str], columns: int) -> list[str]:
    """Two blocks side by side if they fit, or else one under the other."""
    height = max(len(left), len(right))
    padded = [block + [""] * (height - len(block)) for block in (left, right)]
    lines = table(list(zip(*padded, strict=True)), gap=3)
    return lines if all(width(line) <= columns for line in lines) else left + right
