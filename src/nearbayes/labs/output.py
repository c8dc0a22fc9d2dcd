"""What a lab script shows, in order. The terminal and the web app each render it."""

from msgspec import Struct


class Printed(Struct, tag=True):
    text: str


class Said(Struct, tag=True):
    text: str


class Table(Struct, tag=True):
    title: str
    header: list[str]
    rows: list[list[str]]

    def is_numeric(self, column: int) -> bool:
        """Whether the column reads best aligned to the right."""
        cells = [cell for row in self.rows for cell in row[column : column + 1]]
        return all(cell[:1].isdigit() and cell.isascii() and " " not in cell for cell in cells)


class Figure(Struct, tag=True):
    name: str
    png: bytes


class Failure(Struct, tag=True):
    text: str


Block = Printed | Said | Table | Figure | Failure
