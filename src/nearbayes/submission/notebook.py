"""The cells of a notebook. Metadata and outputs are never looked at, so none can be wrong."""

import re

import msgspec
from msgspec import Struct

# Cell magics whose body is Python. The body of any other, such as %%bash, is not.
_PYTHON_MAGICS = ("time", "timeit", "capture", "prun", "writefile", "file", "python", "python3")
_CELL_MAGIC = re.compile(r"\A((?:[ \t]*(?:#.*)?\n)*)[ \t]*%%(\w+).*")


class Cell(Struct):
    cell_type: str = "code"
    source: str | list[str] | None = None

    @property
    def text(self) -> str:
        return "".join(self.source or "").replace("\r\n", "\n").replace("\r", "\n")

    @property
    def code(self) -> str:
        """The Python in the cell, on its original lines."""
        text = self.text if self.cell_type == "code" else ""
        magic = _CELL_MAGIC.match(text)
        if not magic:
            return text
        return magic[1] + text[magic.end() :] if magic[2] in _PYTHON_MAGICS else ""


class _Notebook(Struct):
    cells: list[Cell]


def read_cells(text: str) -> list[Cell]:
    """Raises `ValueError` if the text is not a whole notebook."""
    try:
        return msgspec.json.decode(text, type=_Notebook).cells
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(str(error)) from None
