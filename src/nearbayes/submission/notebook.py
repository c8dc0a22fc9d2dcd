"""The cells of a notebook. Metadata and outputs are never looked at, so none can be wrong."""

import json

import msgspec
from msgspec import Struct

from nearbayes.submission.ipython import cell_code


class Cell(Struct):
    cell_type: str = "code"
    source: str | list[str] | None = None

    @property
    def text(self) -> str:
        text = "".join(self.source or "").encode(errors="replace").decode()  # no lone surrogates
        return text.replace("\r\n", "\n").replace("\r", "\n")

    @property
    def code(self) -> str:
        """The Python in the cell, on its original lines."""
        return cell_code(self.text) if self.cell_type == "code" else ""


class _Notebook(Struct):
    cells: list[Cell]


def read_cells(text: str) -> list[Cell]:
    """Raises `ValueError` if the text is not a whole notebook."""
    try:
        # Jupyter writes NaN in outputs, which only the standard library's parser accepts.
        return msgspec.convert(json.loads(text, strict=False), _Notebook).cells
    except (msgspec.ValidationError, RecursionError) as error:
        raise ValueError(str(error)) from None
