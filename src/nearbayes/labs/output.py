"""The blocks of output that a script shows. The terminal and the web app each render them."""

import re

from msgspec import Struct

from nearbayes.locale import tr
from nearbayes.text import Text

_NUMBER = re.compile(r"[-+\d.,/%e]+")


class Printed(Struct, tag=True):
    text: str


class Paragraph(Struct, tag=True):
    text: str


class ShownTable(Struct, tag=True):
    title: str
    header: list[str]
    rows: list[list[str]]

    @property
    def numeric_columns(self) -> set[int]:
        """The columns that hold only numbers, and so are aligned to the right."""
        cells = ((column, cell) for row in self.rows for column, cell in enumerate(row))
        wordy = {column for column, cell in cells if not _NUMBER.fullmatch(cell)}
        return set(range(len(self.header))) - wordy


class Figure(Struct, tag=True):
    name: str
    image: bytes


class ScriptError(Struct, tag=True):
    """Why a script ended early. `lines` are the line that it was on, then that line's callers."""

    text: str
    lines: list[int] = []

    @property
    def message(self) -> Text:
        if not self.lines:
            return Text.verbatim(self.text)
        return tr("Line {line}: {error}").format(line=self.lines[0], error=self.text)


Block = Printed | Paragraph | ShownTable | Figure | ScriptError
