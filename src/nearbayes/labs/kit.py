"""The four helpers of a lab script: `dataset`, `tr`, `say` and `table`.

A script that uses them runs alike under `nearbayes lab`, in the web app, and with plain `python`.
"""

import sys
from collections.abc import Iterable
from pathlib import Path

from nearbayes.labs.data import Dataset, read_datasets
from nearbayes.labs.environment import CURRENT
from nearbayes.labs.output import Block, Paragraph, ShownTable


def dataset(name: str) -> Dataset:
    """Return the texts and the targets of `data/<name>.csv`."""
    if environment := CURRENT.get(None):
        return environment.datasets[name]
    return read_datasets(Path(sys.argv[0]).parent / "data", "en")[name]


def tr(en: str, zh: str) -> str:
    """Return the text that is in the learner's language."""
    environment = CURRENT.get(None)
    return zh if environment and environment.language == "zh" else en


def say(en: str, zh: str) -> None:
    """Show a paragraph in the learner's language."""
    _show(Paragraph(tr(en, zh)))


def table(title: str, header: Iterable[object], rows: Iterable[Iterable[object]]) -> None:
    """Show a table."""
    _show(ShownTable(str(title), list(map(str, header)), [list(map(str, row)) for row in rows]))


def _show(block: Block) -> None:
    if environment := CURRENT.get(None):
        environment.show(block)
    else:
        from nearbayes.labs.terminal import print_block  # a worker has no use for rich

        print_block(block)
