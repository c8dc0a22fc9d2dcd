"""Gathers what one learner may see of one assignment, and leaves out what is withheld."""

from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace
from propcache import cached_property

from nearbayes.classroom.feedback import attempt_report, final_report, shown_report
from nearbayes.course import Assignment, Course
from nearbayes.course.handout import fits_a_notebook, module_doc, starter_files, task_docs
from nearbayes.files.text import decode
from nearbayes.report import Report
from nearbayes.scoring import as_shown, outlook, task_grades
from nearbayes.scoring.policy import feedback_shown
from nearbayes.store import attempts
from nearbayes.store.records import Attempt, now
from nearbayes.study.hints import Hints
from nearbayes.submission.checks import without_checks
from nearbayes.submission.reader import MAX_CODE_BYTES
from nearbayes.text import Language
from nearbayes.web.request.context import RequestContext
from nearbayes.web.request.refusal import Refusal
from nearbayes.web.student.hand_in import cost_summary, needs_consent


class Handout(NamedTuple):
    """The starter files, the main module's stub and docstring, and each task's docstring."""

    files: dict[str, bytes]
    stub: str
    rules: str
    contracts: dict[str, str]
    fits_a_notebook: bool


class AssignmentView:
    """One learner's view of an assignment. `ahead` says what handing in now would mean."""

    def __init__(self, context: RequestContext, name: str) -> None:
        self.context, self.name, self.now = context, name, now()
        self.assignment, whole = context.assignment(name), context.result(name)
        self.late_rule = context.site.mode.late_rule.under(whole.policy)
        self.result = as_shown(whole, self.now)
        self.ahead = outlook(whole, self.late_rule, self.now)
        self.cost = cost_summary(self.ahead)
        self.needs_consent = needs_consent(whole, self.ahead, self.late_rule)
        self.feedback = feedback_shown(whole.policy, self.now)
        self.is_notebook = self.assignment.runner == "cells"
        self.has_editor = not (self.is_notebook or self.assignment.modules[1:])
        self.can_answer = context.site.mode.is_class and not context.is_staff
        self.ungraded = [attempt for attempt in whole.attempts if not attempt.report]
        self.is_grading = any(not attempt.fault for attempt in self.ungraded)
        self.fault = next((attempt.fault for attempt in whole.waiting if attempt.fault), "")
        # Asked before any report is read, so that a search which ends meanwhile is not missed.
        self.is_locating = self.feedback == "full" and context.site.queue.is_locating(
            context.learner
        )
        self._attempts = {each.id: each for each in sorted(whole.attempts, key=Attempt.position)}

    @property
    def handout(self) -> Handout:
        return _handout(self.context.site.course, self.assignment, self.context.language)

    @property
    def stub(self) -> str:
        return self.handout.stub

    @cached_property
    def handed_out(self) -> dict[str, bytes]:
        """The starter files, under those that were released to the class."""
        return self.handout.files | self.context.site.mode.released_files(self.name)

    @property
    def parts(self) -> list[str]:
        """The files that the code must be in, unless any one script or notebook will do."""
        if self.is_notebook:
            return [p for p in self.handed_out if p.endswith(".ipynb") and "/" not in p]
        if self.handout.fits_a_notebook:
            return []
        return list(self.assignment.modules or [self.assignment.file])

    @cached_property
    def downloads(self) -> dict[str, str]:
        """The names of the files that can be downloaded, by their suffixes."""
        script, notebook = self.assignment.file, f"{self.name}.ipynb"
        found = {"py": PurePosixPath(script).name} if self.has_editor else {}
        if self.handout.fits_a_notebook or (self.is_notebook and notebook in self.handed_out):
            found["ipynb"] = notebook
        alone = {script, notebook} if self.has_editor and not self.assignment.modules else set()
        if self.handed_out.keys() - alone:
            found["zip"] = f"{self.name}.zip"
        return found

    def attempt(self, number: int) -> Attempt:
        if number not in self._attempts:
            raise Refusal(404)
        return self._attempts[number]

    @cached_property
    def latest(self) -> Attempt | None:
        """The last attempt, passing over a stub that was checked or collected."""
        handed_in = self._attempts.values()
        worked_on = [each for each in handed_in if each.origin == "site" or not each.is_blank]
        return next(reversed(worked_on or handed_in), None)

    @property
    def code(self) -> str:
        """The editor's text, unless the browser has a draft."""
        newest_first = (self.latest, *reversed(self._attempts.values())) if self.latest else ()
        return next(filter(None, map(self.own_code, newest_first)), self.stub)

    def own_code(self, attempt: Attempt) -> str:
        """Return the attempt's code as the editor shows it."""
        return without_checks(self.source(attempt), self.context.site.course, self.assignment)

    def with_editor_lines(self, report: Report) -> Report:
        """Return the latest attempt's report, with its lines counted in that attempt's own code."""
        lines = self.source(self.latest).split("\n") if self.latest else []

        def moved(line: int) -> int:
            above = "\n".join(lines[:line])
            return without_checks(above, self.context.site.course, self.assignment).count("\n") + 1

        tasks = (replace(task, line=task.line and moved(task.line)) for task in report.tasks)
        return replace(report, tasks=tuple(tasks))

    def source(self, attempt: Attempt) -> str:
        """Return the attempt's code as one script. A notebook has none until it is graded."""
        database = self.context.database
        if attempt.report:
            return attempts.source(database, attempt)
        data = attempts.files(database, attempt).get(self.assignment.file, b"")
        return decode(data).replace("\r\n", "\n") if len(data) <= MAX_CODE_BYTES else ""

    @cached_property
    def report(self) -> Report | None:
        """The report that counts, with manual marks and any penalty."""
        if not self.result.has_score:
            return None
        graded = attempts.report(self.context.database, self.result.attempt)
        report = final_report(self.result, graded, self.context.language, self.late_rule.zone)
        return shown_report(report, self.result.policy, self.now)

    @cached_property
    def latest_report(self) -> Report | None:
        return self.report_of(self.latest) if self.latest else None

    @property
    def latest_counts(self) -> bool:
        counting = self.result.attempt
        return not self.latest or bool(counting and counting.id == self.latest.id)

    def report_of(self, attempt: Attempt) -> Report | None:
        graded = attempts.report(self.context.database, attempt)
        report = attempt_report(self.result, attempt, graded)
        return shown_report(report, self.result.policy, self.now)

    @cached_property
    def scores(self) -> dict[int, float]:
        """Each graded attempt's points by its id, with its marks and before any penalty."""
        return {
            number: round(sum(task.score or 0 for task in task_grades(self.result, attempt)), 2)
            for number, attempt in self._attempts.items()
            if attempt.report and self.feedback != "none"
        }

    @cached_property
    def hints(self) -> dict[str, Hints]:
        store, latest = self.context.store, self.latest_report
        return {task.name: Hints(store, self.name, task, latest) for task in self.assignment.tasks}


@lru_cache(256)
def _handout(course: Course, assignment: Assignment, language: Language) -> Handout:
    if assignment.runner == "cells":
        return Handout({}, "", "", {}, False)
    files = starter_files(course, assignment, language)
    stub = decode(files[assignment.file]).replace("\r\n", "\n")
    contracts = task_docs(course, assignment, language)
    return Handout(files, stub, module_doc(stub), contracts, fits_a_notebook(course, assignment))
