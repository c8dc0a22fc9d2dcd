"""What a lab script shows, in order. The terminal and the web app each render it."""

import re

from msgspec import Struct

_NUMBER = re.compile(r"[-+\d.,/%e]+")


class Printed(Struct, tag=True):
    text: str


class Said(Struct, tag=True):
    text: str


class Table(Struct, tag=True):
    title: str
    header: list[str]
    rows: list[list[str]]

    @property
    def numeric_columns(self) -> set[int]:
        """Those that read best aligned to the right."""
        cells = ((column, cell) for row in self.rows for column, cell in enumerate(row))
        wordy = {column for column, cell in cells if not _NUMBER.fullmatch(cell)}
        return set(range(len(self.header))) - wordy


class Figure(Struct, tag=True):
    name: str
    image: bytes


class Failure(Struct, tag=True):
    text: str


Block = Printed | Said | Table | Figure | Failure
