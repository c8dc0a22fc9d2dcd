"""The way in for work: from the site, an LMS's download, the exchange or a folder."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

from nearbayes.course import Assignment, Course
from nearbayes.course.handout import fits_a_notebook
from nearbayes.files.notebook import Cell, read_notebook
from nearbayes.files.text import decode
from nearbayes.locale import tr
from nearbayes.store import attempts
from nearbayes.store.database import Database
from nearbayes.store.records import Attempt, Origin, now
from nearbayes.submission.reader import MAX_CODE_BYTES, source_suffix
from nearbayes.text import Text, UserError

TIMESTAMP = "timestamp.txt"
SECRET = "submission_secret.txt"
STAND_IN = "~stand-in.ipynb"
BOOKKEEPING = (TIMESTAMP, SECRET, STAND_IN, "late_in_lms.txt", "left_out.json")

LOOKS_LIKE = tr("This looks like {other}, and has none of the tasks of {name}.")


def take_work(
    database: Database,
    learner: str,
    name: str,
    files: Mapping[str, bytes],
    at: datetime | None,
    origin: Origin,
    **details: Any,
) -> tuple[Attempt, bool]:
    """Record work that was handed in `at` this time. Return its attempt, and whether it is new."""
    files, collected = without_bookkeeping(files), None if at else now()
    return attempts.add(database, learner, name, files, at, origin, collected=collected, **details)


def without_bookkeeping(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Leave out the names that nbgrader, or we, use beside a student's own files."""
    return {path: data for path, data in files.items() if path.split("/")[0] not in BOOKKEEPING}


def mix_up(
    course: Course, assignment: Assignment, files: Mapping[str, bytes], others: Iterable[str]
) -> Text | None:
    """Say which of the `others` the work is for, if it has none of this assignment's tasks."""
    defined = names_defined(files)
    if defined.isdisjoint(assignment.task_names) and fits_a_notebook(course, assignment):
        for other in others:
            with suppress(UserError):  # another assignment may be unfinished
                if not defined.isdisjoint(course.assignment(other).task_names):
                    return LOOKS_LIKE.format(other=other, name=assignment.name)
    return None


def names_defined(files: Mapping[str, bytes]) -> set[str]:
    """Return the names that the code seems to define. Parsing can take seconds, and is not done."""
    code = "\n".join(_code(path, data)[:MAX_CODE_BYTES] for path, data in files.items())
    return {a or b for a, b in re.findall(r"(?m)\b(?:def|class) +(\w+)|^(\w+) *=", code)}


def is_same_work(first: Mapping[str, bytes], second: Mapping[str, bytes]) -> bool:
    """Whether the files differ at most by what saving a notebook, or running it again, changes."""
    return first.keys() == second.keys() and all(
        data == second[path] or _written(path, data) == _written(path, second[path])
        for path, data in first.items()
    )


def _written(path: str, data: bytes) -> object:
    """Return what a notebook's reader sees. Staff may mark its outputs too."""
    if source_suffix(path) == ".ipynb":
        with suppress(ValueError):
            return [_seen(cell) for cell in read_notebook(data).cells if cell.text.strip()]
    return data


def _seen(cell: Cell) -> object:
    outputs = [output.get("data") or output.get("text") for output in cell.outputs]
    roles = cell.metadata.get("tags") or [], cell.section("nbgrader").get("grade_id")
    return cell.cell_type, cell.text, cell.attachments, roles, outputs


def _code(path: str, data: bytes) -> str:
    if source_suffix(path) == ".ipynb":
        with suppress(ValueError):
            return "\n".join(cell.text for cell in read_notebook(data).cells)
    return decode(data[:MAX_CODE_BYTES]) if source_suffix(path) == ".py" else ""
