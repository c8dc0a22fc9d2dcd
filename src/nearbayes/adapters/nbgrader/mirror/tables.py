"""Reads the rows of nbgrader's `gradebook.db` in bulk, and writes those of its students.

The file is attached to our own database as `nb`, so that one commit changes both or neither. Its
`user_version`, which nbgrader does not use, counts our changes, and so gives away an old copy.
"""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from msgspec import Struct

from nearbayes.classroom.added_cells import CHECK_PREFIX
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.people import Person
from nearbayes.course.notebooks import task_prefix
from nearbayes.files.sqlite import sqlite_uri
from nearbayes.locale import tr
from nearbayes.store.database import DAMAGED, WAIT_SECONDS, Database, StoreError
from nearbayes.text import UserError

SCHEMA = "e43177bfe90b"  # nbgrader 0.6 to 0.9
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
PATIENCE_SECONDS = 3
STUDENT_FIELDS = ("first_name", "last_name", "email", "lms_user_id")

UNUSABLE = tr(
    "{path} is missing, empty or damaged. Restore it from a backup. Without one, "
    "`nearbayes class init {root} --rebuild` writes it again from the class's record."
)
OLD_SCHEMA = tr("{path} comes from another version of nbgrader. Run: nbgrader db upgrade")


class CellRow(Struct, frozen=True):
    """A cell that takes a grade, a comment or both. `name` is its task's, if it has one."""

    id: str
    notebook: str
    name: str
    points: float | None
    takes_comment: bool
    manual: bool


class AssignmentRow(Struct, frozen=True):
    """An assignment in nbgrader's gradebook, with its notebooks' names by their ids."""

    id: str
    due: datetime | None
    notebooks: dict[str, str]
    cells: list[CellRow]

    @property
    def points(self) -> dict[str, float]:
        return {cell.name: cell.points for cell in self.cells if cell.points is not None}

    @property
    def manual(self) -> frozenset[str]:
        return frozenset(c.name for c in self.cells if c.manual and c.points is not None)


@contextmanager
def attached(book: Gradebook) -> Iterator[None]:
    """Attach the gradebook, for one transaction on both files.

    Its lock is taken first, so that the record is never locked while we wait for nbgrader.
    """
    database = book.database

    def begin() -> None:
        database.run("BEGIN")
        _lock(book)
        database.run("DELETE FROM main.state WHERE 0")

    try:
        with database.transaction(begin):
            yield
    finally:
        with suppress(UserError):  # it may never have been attached
            database.run("DETACH nb")


def _lock(book: Gradebook) -> None:
    database, path = book.database, book.folder.gradebook_path
    database.run(f"PRAGMA busy_timeout = {1000 * PATIENCE_SECONDS}")
    try:
        database.run("ATTACH ? AS nb", sqlite_uri(path))
        database.run("DELETE FROM nb.grade WHERE 0")
    except StoreError as error:
        if error.reason == DAMAGED or not path.exists():
            raise UserError(UNUSABLE.format(path=path, root=book.folder.root)) from None
        raise StoreError(error.reason, path=path, cause=error.cause) from None
    finally:
        database.run(f"PRAGMA busy_timeout = {1000 * WAIT_SECONDS}")
    tables = {name for (name,) in database.run("SELECT name FROM nb.sqlite_master")}
    versions = "alembic_version" in tables and database.run("SELECT * FROM nb.alembic_version")
    if versions != [(SCHEMA,)]:
        raise UserError(OLD_SCHEMA.format(path=path))


def read_serial(path: Path) -> int | None:
    """Return how many times we have changed this gradebook, or None if it is not a gradebook."""
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(sqlite_uri(path), timeout=60, uri=True)) as connection,
    ):
        connection.execute("SELECT 1 FROM grade LIMIT 1")
        return int(connection.execute("PRAGMA user_version").fetchone()[0])
    return None


def read_students(database: Database) -> dict[str, tuple[str, ...]]:
    rows = database.run(f"SELECT id, {', '.join(STUDENT_FIELDS)} FROM nb.student")
    return {student: tuple(field or "" for field in fields) for student, *fields in rows}


def write_students(database: Database, people: Mapping[str, Person]) -> None:
    stored = read_students(database)
    for student, person in people.items():
        fields = {name: getattr(person, name) for name in STUDENT_FIELDS}
        if stored.get(student) != tuple(fields.values()):
            database.put("nb.student", id=student, **{k: v or None for k, v in fields.items()})


def read_assignment(book: Gradebook, name: str) -> AssignmentRow | None:
    """Return the assignment with its cells, which are in the order of the course's tasks."""
    database = book.database
    if not (found := database.run("SELECT id, duedate FROM nb.assignment WHERE name = ?", name)):
        return None
    ((number, due),) = found
    notebooks = dict(
        database.run("SELECT id, name FROM nb.notebook WHERE assignment_id = ?", number)
    )
    rows = database.run(
        "SELECT c.id, c.notebook_id, c.name, c.type, coalesce(g.max_score, t.max_score)"
        " FROM nb.base_cell c JOIN nb.notebook n ON n.id = c.notebook_id"
        " LEFT JOIN nb.grade_cells g ON g.id = c.id LEFT JOIN nb.task_cells t ON t.id = c.id"
        " WHERE n.assignment_id = ? ORDER BY n.name, c.name",
        number,
    )
    is_quiz = name not in book.folder.course.names and name in book.quizzes()
    try:
        assignment = book.folder.course.assignment(name) if rows and not is_quiz else None
    except UserError:
        if book.folder.course.layout(name).solution:
            raise
        assignment = None  # a broken notebook only orders its cells, and must stop nothing else
    tasks = assignment.task_names if assignment else ()
    order = [*tasks, *(task.name for task in (assignment.written if assignment else ()))]
    answers = {(notebook, cell) for _, notebook, cell, kind, _ in rows if kind != "GradeCell"}
    cells = []
    for cell_id, notebook, cell, kind, points in rows:
        ours = assignment and assignment.runner == "pytest" and notebooks[notebook] == name
        task = task_prefix(name, notebooks[notebook], len(notebooks)) + cell
        if ours and cell.removeprefix(CHECK_PREFIX) in tasks:
            task = cell.removeprefix(CHECK_PREFIX)
        manual = (notebook, cell) in answers
        cells.append(CellRow(cell_id, notebook, task, points, kind != "GradeCell", manual))
    cells.sort(key=lambda cell: order.index(cell.name) if cell.name in order else len(order))
    return AssignmentRow(number, _time(due), notebooks, cells)


def read_submissions(
    database: Database, row: AssignmentRow
) -> dict[str, tuple[datetime | None, timedelta]]:
    """Return the hand-in time and the extension of each student who has a row."""
    sql = "SELECT student_id, timestamp, extension FROM nb.submitted_assignment"
    return {
        student: (_time(at), (_time(extension) or EPOCH) - EPOCH)
        for student, at, extension in database.run(f"{sql} WHERE assignment_id = ?", row.id)
    }


def read_column(
    database: Database, row: AssignmentRow, table: str, column: str
) -> Iterator[tuple[str, str, Any]]:
    """Yield the student, the task and the value wherever this column of a cell's row is set."""
    names = {cell.id: cell.name for cell in row.cells}
    for student, cell, value in database.run(
        f"SELECT s.student_id, r.cell_id, r.{column} FROM nb.{table} r"
        " CROSS JOIN nb.submitted_notebook n ON n.id = r.notebook_id"
        " CROSS JOIN nb.submitted_assignment s ON s.id = n.assignment_id"
        f" WHERE r.{column} IS NOT NULL AND s.assignment_id = ?",
        row.id,
    ):
        if cell in names:
            yield student, names[cell], value


def _time(text: str | None) -> datetime | None:
    """Read a time as SQLAlchemy stores it. An interval is stored as that long after 1970."""
    return datetime.fromisoformat(text).replace(tzinfo=UTC) if text else None


def time_text(moment: datetime | None) -> str | None:
    """Write a time as SQLAlchemy stores it."""
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}" if moment else None
