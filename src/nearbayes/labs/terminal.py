"""Prints the paragraphs and tables of a script in a terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text as Plain

from nearbayes.labs.output import Block, Paragraph, ShownTable

CONTROLS = dict.fromkeys([*range(10), *range(11, 32), *range(127, 160)], " ")


def print_block(block: Block) -> None:
    console = Console(highlight=False)
    if isinstance(block, Paragraph):
        console.print(_plain(block.text), end="\n\n", soft_wrap=True)
    elif isinstance(block, ShownTable):
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, collapse_padding=True)
        for column, heading in enumerate(block.header):
            numeric = column in block.numeric_columns
            table.add_column(
                _plain(heading), justify="right" if numeric else "left", overflow="fold"
            )
        for row in block.rows:
            table.add_row(*map(_plain, row))
        console.print(_plain(block.title), style="bold")
        console.print(table)
        console.print()


def _plain(text: str) -> Plain:
    """Return text that rich takes neither for markup nor for escape codes."""
    return Plain(text.translate(CONTROLS))
