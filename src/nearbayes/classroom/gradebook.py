"""Rows of nbgrader's gradebook, read and written in bulk.

nbgrader's helper methods commit on every call and total scores with unindexed subqueries,
so this module works with its ORM classes directly.
"""

import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from msgspec import Struct
from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import selectinload

from nearbayes.classroom.config import gradebook_url, nbgrader_config, quiet_log
from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.notebooks import CHECK_PREFIX
from nearbayes.classroom.people import Person, Roster
from nearbayes.classroom.times import from_gradebook
from nearbayes.locale import tr
from nearbayes.text import UserError

DAY_SECONDS = 24 * 60 * 60


class Mark(Struct, frozen=True):
    """One task's points. A manual score replaces the automatic one."""

    name: str
    max_score: float
    auto: float | None = None
    manual: float | None = None
    extra: float = 0
    comment: str = ""

    @property
    def score(self) -> float | None:
        base = self.auto if self.manual is None else self.manual
        return None if base is None else round(base + self.extra, 2)


class Book:
    """An open gradebook. Changes are committed together when `opened_book` ends."""

    def __init__(self, folder: ClassFolder, gradebook: api.Gradebook, config: Any) -> None:
        self.folder = folder
        self.db = gradebook.db
        self._percent = folder.settings.late_percent_per_day
        self._penalties = AssignLatePenalties(config=config, log=quiet_log())
        self._penalties.init_plugin()
        self._penalties.plugin_inst.log = self._penalties.log

    def _students(self, ids: Collection[str] | None) -> dict[str, api.Student]:
        query = self.db.query(api.Student).order_by(api.Student.id)
        return {
            row.id: row for row in (query if ids is None else query.filter(api.Student.id.in_(ids)))
        }

    def people(self, ids: Collection[str] | None = None) -> dict[str, Person]:
        return {
            student: Person(*(getattr(row, field) or "" for field in Person.__struct_fields__[:5]))
            for student, row in self._students(ids).items()
        }

    def roster(self) -> Roster:
        return Roster(self.people().values())

    def enrol(self, people: Collection[Person]) -> None:
        """Add or update students. An empty field keeps what the gradebook has."""
        rows = self._students([person.id for person in people])
        for person in people:
            row = rows.get(person.id) or api.Student(id=person.id)
            self.db.add(row)
            if person.name:
                row.first_name, row.last_name = person.first_name, person.last_name
            row.email = person.email or row.email
            row.lms_user_id = person.lms_user_id or row.lms_user_id
        self.db.flush()

    def released(self) -> list[str]:
        """The course's assignments that nbgrader has generated, in teaching order."""
        known = {name for (name,) in self.db.query(api.Assignment.name).join(api.Notebook)}
        names = self.folder.course.assignments
        return [n for n in names if n in known and self.folder.released_notebook(n).is_file()]

    def page(self, assignment: str) -> "Page":
        self.folder.course.assignment(assignment)
        if assignment not in self.released():
            raise UserError(
                tr("{name} has not been released. Run: nearbayes class release {name}").format(
                    name=assignment
                )
            )
        return Page(self, self.db.query(api.Assignment).filter_by(name=assignment).one())

    def penalty(self, student: str, score: float, seconds_late: float) -> float:
        """nbgrader's late plugin decides, if one is set; else each started day costs a share."""
        if seconds_late <= 0:
            return 0
        points = self._penalties.plugin_inst.late_submission_penalty(student, score, seconds_late)
        if points is None:
            points = score * self._percent / 100 * math.ceil(seconds_late / DAY_SECONDS)
        return round(min(max(float(points), 0), max(score, 0)), 2)


@contextmanager
def opened_book(folder: ClassFolder) -> Iterator[Book]:
    """Take `folder.lock()` first if you will change anything."""
    config = nbgrader_config(folder)
    if not folder.gradebook_path.is_file():
        raise UserError(f"{folder.gradebook_path} is missing. Restore it from a backup.")
    try:
        with api.Gradebook(
            gradebook_url(folder), config.CourseDirectory.get("course_id", "")
        ) as gradebook:
            gradebook.db.autoflush = False
            gradebook.db().expire_on_commit = False
            yield Book(folder, gradebook, config)
            gradebook.db.commit()
    except DatabaseError as error:
        raise UserError(f"Cannot use {folder.gradebook_path}: {error.orig}") from None


class Page:
    """One assignment in an open gradebook."""

    def __init__(self, book: Book, row: api.Assignment) -> None:
        self.book = book
        self.row = row
        self.name: str = row.name
        tasks = book.folder.course.assignment(self.name).task_names
        self._names: dict[str, str] = {}
        points: dict[str, float] = {}
        for notebook in row.notebooks:
            prefix = "" if notebook.name == self.name else f"{notebook.name}/"
            for cell in [*notebook.grade_cells, *notebook.task_cells, *notebook.solution_cells]:
                task = cell.name.removeprefix(CHECK_PREFIX)
                self._names[cell.id] = prefix + (task if task in tasks else cell.name)
                if not isinstance(cell, api.SolutionCell):
                    points[self._names[cell.id]] = cell.max_score
        # Questions that the instructor added to the notebook follow the course's tasks.
        order = [task for task in tasks if task in points] + sorted(points.keys() - set(tasks))
        self.points = {name: points[name] for name in order}

    @property
    def due(self) -> datetime | None:
        return from_gradebook(self.row.duedate)

    def entries(self, students: Collection[str] | None = None) -> dict[str, "Entry"]:
        """The rows that exist, of these students or of all."""
        notebooks = selectinload(api.SubmittedAssignment.notebooks)
        query = self.book.db.query(api.SubmittedAssignment).filter_by(assignment_id=self.row.id)
        if students is not None:
            query = query.filter(api.SubmittedAssignment.student_id.in_(students))
        query = query.options(
            notebooks.selectinload(api.SubmittedNotebook.grades),
            notebooks.selectinload(api.SubmittedNotebook.comments),
        )
        return {row.student_id: Entry(self, row) for row in query}

    def ensure_entries(self, students: Collection[str]) -> dict[str, "Entry"]:
        self.book.enrol([Person(student) for student in students])
        entries = self.entries(students)
        for student in set(students) - entries.keys():
            row = api.SubmittedAssignment(assignment_id=self.row.id, student_id=student)
            self.book.db.add(row)
            entries[student] = Entry(self, row)
        return entries

    def cell_name(self, row: api.Grade | api.Comment) -> str:
        return self._names[row.cell_id]


class Entry:
    """One student's row for an assignment. Until work or a mark comes, it has no cells."""

    def __init__(self, page: Page, row: api.SubmittedAssignment) -> None:
        self.page = page
        self.row = row

    def ensure_cells(self) -> None:
        present = {notebook.notebook_id for notebook in self.row.notebooks}
        for notebook in self.page.row.notebooks:
            if notebook.id not in present:
                graded = [*notebook.grade_cells, *notebook.task_cells]
                answered = [*notebook.solution_cells, *notebook.task_cells]
                submitted = api.SubmittedNotebook(
                    notebook_id=notebook.id,
                    grades=[api.Grade(cell_id=cell.id) for cell in graded],
                    comments=[api.Comment(cell_id=cell.id) for cell in answered],
                )
                self.row.notebooks.append(submitted)

    @property
    def grades(self) -> dict[str, api.Grade]:
        return {self.page.cell_name(g): g for n in self.row.notebooks for g in n.grades}

    @property
    def comments(self) -> dict[str, api.Comment]:
        return {self.page.cell_name(c): c for n in self.row.notebooks for c in n.comments}

    @property
    def due(self) -> datetime | None:
        due = self.page.due
        return due + self.row.extension if due and self.row.extension else due

    def marks(self) -> tuple[Mark, ...]:
        grades, comments = self.grades, self.comments
        marks = []
        for name, points in self.page.points.items():
            if grade := grades.get(name):
                comment = name in comments and comments[name].manual_comment
                scores = grade.auto_score, grade.manual_score, grade.extra_credit or 0
                marks.append(Mark(name, points, *scores, comment or ""))
            else:
                marks.append(Mark(name, points))
        return tuple(marks)

    def penalties(self) -> dict[api.SubmittedNotebook, float]:
        """What lateness costs now, whatever was stored before a mark or a date changed."""
        handed_in, due = from_gradebook(self.row.timestamp), self.due
        late = (handed_in - due).total_seconds() if handed_in and due else 0
        scores = {mark.name: mark.score or 0 for mark in self.marks()} if late > 0 else {}
        return {
            notebook: self.page.book.penalty(
                self.row.student_id,
                sum(scores.get(self.page.cell_name(grade), 0) for grade in notebook.grades),
                late,
            )
            for notebook in self.row.notebooks
        }

    def store_penalties(self) -> None:
        for notebook, points in self.penalties().items():
            notebook.late_submission_penalty = points or None
