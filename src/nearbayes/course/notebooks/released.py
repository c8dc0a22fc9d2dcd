"""The source notebooks as they were last released, which is how a class grades them.

nbgrader stores each named cell in `gradebook.db` when it generates the students' version. Edits to
the source after that are not graded, since no student has seen them.
"""

import sqlite3
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import Any

from msgspec import Struct

from nearbayes.files.sqlite import DAMAGE_CODES, sqlite_uri
from nearbayes.locale import tr
from nearbayes.text import UserError

_CELLS = """
    SELECT n.name, s.name, s.source, coalesce(max(g.max_score), max(t.max_score))
    FROM notebook n JOIN assignment a ON a.id = n.assignment_id
    LEFT JOIN source_cell s ON s.notebook_id = n.id
    LEFT JOIN base_cell c ON c.notebook_id = n.id AND c.name = s.name
    LEFT JOIN grade_cells g ON g.id = c.id LEFT JOIN task_cells t ON t.id = c.id
    WHERE a.name = ? GROUP BY n.name, s.name ORDER BY n.name, s.name"""


class ReleasedCell(Struct, frozen=True):
    """A cell with stubs for its solutions, but with its hidden tests. It may hold no `points`."""

    text: str
    points: float | None


Released = dict[str, dict[str, ReleasedCell]]
"""Cells by their notebook's name, without the suffix, and then by their ID."""


def released_cells(folder: Path) -> Released:
    """Read the cells of the assignment in `source/NAME`. It has none until it is generated."""
    found: Released = defaultdict(dict)
    for notebook, name, text, points in _rows(folder) or ():
        found[notebook] |= {name: ReleasedCell(text or "", points)} if name else {}
    return dict(found)


def is_gradebook_lost(folder: Path) -> bool:
    """Whether the gradebook of the assignment in `source/NAME` is missing, empty or damaged."""
    return _rows(folder) is None


def _rows(folder: Path) -> list[Any] | None:
    path = folder.parents[1].resolve() / "gradebook.db"
    if not path.exists():
        return None
    try:
        with closing(sqlite3.connect(sqlite_uri(path, "ro"), timeout=60, uri=True)) as book:
            return book.execute(_CELLS, [folder.name]).fetchall()
    except sqlite3.Error as error:
        if error.sqlite_errorcode in DAMAGE_CODES:
            return None
        raise UserError(tr("Cannot read {path}: {error}").format(path=path, error=error)) from None
