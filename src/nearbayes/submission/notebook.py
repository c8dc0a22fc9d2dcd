"""The Python in a notebook's cells."""

from nearbayes.files import notebook
from nearbayes.submission.ipython import cell_code


class Cell(notebook.Cell):
    @property
    def code(self) -> str:
        """The Python in the cell, on its original lines."""
        return cell_code(self.text) if self.cell_type == "code" else ""


def read_cells(text: str) -> list[Cell]:
    """Raises `ValueError` if the text is not a whole notebook."""
    return [Cell(cell.cell_type, cell.source) for cell in notebook.read_notebook(text).cells]
