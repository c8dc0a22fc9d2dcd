"""The four helpers of a lab script: `dataset`, `tr`, `say` and `table`.

A script that uses them runs alike under `nearbayes lab`, in the web app, and with plain `python`.
"""

import sys
from collections.abc import Iterable
from pathlib import Path

from nearbayes.learning.labs.datasets import Dataset, built_in_datasets
from nearbayes.learning.labs.output import Said, Table
from nearbayes.learning.labs.setting import SETTING, Setting


def dataset(name: str) -> Dataset:
    """Return the texts and the targets of `data/<name>.csv`."""
    beside_script = Path(sys.argv[0]).parent / "data"
    return (_setting().datasets or built_in_datasets(beside_script, "en"))[name]


def tr(en: str, zh: str) -> str:
    """Return the one in the learner's language."""
    return zh if _setting().language == "zh" else en


def say(en: str, zh: str) -> None:
    """Show a paragraph in the learner's language."""
    _setting().show(Said(tr(en, zh)))


def table(title: str, header: Iterable[object], rows: Iterable[Iterable[object]]) -> None:
    """Show a table."""
    _setting().show(Table(title, list(map(str, header)), [list(map(str, row)) for row in rows]))


def _setting() -> Setting:
    return SETTING.get(Setting())
