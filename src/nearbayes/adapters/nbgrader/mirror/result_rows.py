"""Writes results into nbgrader's gradebook, which is attached to our own database as `nb`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from uuid import uuid4

from nearbayes.adapters.nbgrader.mirror.tables import EPOCH, AssignmentRow, CellRow, time_text
from nearbayes.scoring import Result
from nearbayes.store.database import AMONG, Database
from nearbayes.store.records import Release


def write_results(
    database: Database, row: AssignmentRow, release: Release, results: Mapping[str, Result]
) -> None:
    """Make the assignment's rows show these results. Rows that already do are left alone."""
    due = release.policy.due
    if due != row.due:
        database.run("UPDATE nb.assignment SET duedate = ? WHERE id = ?", time_text(due), row.id)
    tables = _Tables(database, row, results)
    for student, result in results.items():
        has_row = tables.submissions.has(row.id, student)
        if has_row or result.work or result.marks or result.extended:
            extension = result.policy.due - due if due and result.policy.due else None
            times = result.submitted, EPOCH + extension if extension else None
            submission = tables.submissions.set(row.id, student, *map(time_text, times))
            tables.set_notebooks(submission, result)
    for rows in (tables.submissions, tables.notebooks, tables.grades, tables.comments):
        rows.save()


def renew_ids(database: Database, row: AssignmentRow, students: Iterable[str]) -> None:
    """Give these students' cells new ids, so that a formgrader page that is open saves nothing."""
    for table in ("grade", "comment"):
        database.run(
            f"UPDATE nb.{table} SET id = lower(hex(randomblob(16))) WHERE notebook_id IN"
            " (SELECT n.id FROM nb.submitted_notebook n JOIN nb.submitted_assignment s"
            f" ON s.id = n.assignment_id WHERE s.assignment_id = ? AND s.student_id {AMONG})",
            row.id,
            list(students),
        )


class _Rows:
    """Some rows of one table, read at once and found by their two-column key.

    `keys` has the wanted values of those columns, `columns` are those that `set` changes, and a
    new row also gets the `defaults`.
    """

    def __init__(
        self,
        database: Database,
        table: str,
        keys: Mapping[str, Iterable[str]],
        columns: Sequence[str],
        **defaults: object,
    ) -> None:
        names, where = ["id", *keys, *columns], " AND ".join(f"{key} {AMONG}" for key in keys)
        sql = f"SELECT {', '.join(names)} FROM nb.{table} WHERE {where}"
        self._rows = {row[1:3]: row for row in database.run(sql, *map(list, keys.values()))}
        self._database, self._defaults = database, defaults
        self._changed: list[tuple[Any, ...]] = []
        names += defaults
        self._upsert = (
            f"INSERT INTO nb.{table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"
            f" ON CONFLICT (id) DO UPDATE SET {', '.join(f'{c} = excluded.{c}' for c in columns)}"
        )

    def ids(self) -> list[str]:
        return [row[0] for row in self._rows.values()]

    def has(self, *key: str) -> bool:
        return key in self._rows

    def set(self, *key_and_values: object) -> str:
        """Change or add a row, and return its id."""
        old = self._rows.get(key_and_values[:2])
        new = (number := old[0] if old else uuid4().hex), *key_and_values
        if new != old:
            self._changed.append((*new, *self._defaults.values()))
        return number

    def save(self) -> None:
        self._database.run_many(self._upsert, self._changed)


class _Tables:
    """The rows that hold one assignment's results for some students."""

    def __init__(self, database: Database, row: AssignmentRow, students: Iterable[str]) -> None:
        self._cells = {n: [cell for cell in row.cells if cell.notebook == n] for n in row.notebooks}
        keys = {"assignment_id": [row.id], "student_id": students}
        self.submissions = _Rows(database, "submitted_assignment", keys, ["timestamp", "extension"])
        keys = {"notebook_id": row.notebooks, "assignment_id": self.submissions.ids()}
        columns = ["late_submission_penalty"]
        self.notebooks = _Rows(database, "submitted_notebook", keys, columns, flagged=False)
        keys = {"cell_id": [cell.id for cell in row.cells], "notebook_id": self.notebooks.ids()}
        columns = ["auto_score", "manual_score", "extra_credit", "needs_manual_grade"]
        self.grades = _Rows(database, "grade", keys, columns)
        self.comments = _Rows(database, "comment", keys, ["manual_comment"])

    def set_notebooks(self, submission: str, result: Result) -> None:
        """Write each notebook's cells. None bears more of the late penalty than it has earned."""
        owed = result.penalty
        for notebook, cells in self._cells.items():
            if result.attempt or result.marks or self.notebooks.has(notebook, submission):
                names = {cell.name for cell in cells}
                share = owed and min(
                    owed, sum(t.score or 0 for t in result.tasks if t.name in names)
                )
                owed = round(owed - share, 2)
                number = self.notebooks.set(notebook, submission, share or None)
                self._set_cells(number, cells, result)

    def _set_cells(self, notebook: str, cells: Iterable[CellRow], result: Result) -> None:
        grades, marks = {t.name: t for t in result.tasks}, {m.task: m for m in result.marks}
        for cell in cells:
            mark = marks.get(cell.name)
            if cell.points is not None and (grade := grades.get(cell.name)):
                scores = grade.auto, mark and mark.score, grade.bonus or None
                self.grades.set(cell.id, notebook, *scores, grade.score is None)
            if cell.takes_comment:
                self.comments.set(cell.id, notebook, (mark and mark.comment) or None)
