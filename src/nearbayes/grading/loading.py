"""Loads a submission into a worker, one top-level statement at a time."""

import builtins
import symtable
import warnings
from collections.abc import Callable, Collection, Mapping
from functools import cache, cached_property
from hashlib import sha256
from importlib.util import find_spec
from typing import NamedTuple

from nearbayes.course import Assignment, Course, read_course_file
from nearbayes.grading.feedback.syntax_errors import explain_syntax_error
from nearbayes.grading.feedback.wording import limit_phrase
from nearbayes.grading.notation import tidy
from nearbayes.locale import tr
from nearbayes.sandbox.client import Lender, Worker
from nearbayes.sandbox.protocol import Error, Reply
from nearbayes.sandbox.workers import Sandbox
from nearbayes.submission.reader import Submission, parse_submission
from nearbayes.submission.statements import Statement, split
from nearbayes.text import COMMA, Text

PLOTTING = ("matplotlib", "mpl_toolkits", "seaborn", "plotly", "turtle")
IMPORT_SECONDS = 15.0
# Top-level code may use a few checks' worth of time. After that only quick statements still run,
# and after much more, or many crashes, loading stops.
PATIENCE, QUICK_SECONDS = 3, 0.1
MAX_SECONDS, MAX_FATAL = 60.0, 40
MAX_NOTES = 8

_SKIPPED = tr("Skipped the statement at {place}: {cause}.")
_MORE = tr("Skipped {n} more top-level statements.")
_UNRUN = tr("Skipped the top-level use of {libraries}, from {place}. It costs nothing.")
_REDEFINED = tr("{name} is defined more than once. The last definition counts: {place}.")
_GAVE_UP = tr("too much top-level code has failed before it")


class Given(NamedTuple):
    """What every submission can count on: the stub's imports, and the files handed out."""

    imports: tuple[Statement, ...] = ()
    files: Mapping[str, bytes] = {}

    @classmethod
    def of(cls, course: Course, assignment: Assignment) -> "Given":
        stub = course.stub_path(assignment.name)
        statements = split(read_course_file(stub)) if stub.is_file() else []
        imports = tuple(statement for statement in statements if statement.kind == "import")
        return cls(imports, course.handout_files(assignment.name))


_NOTHING_GIVEN = Given()


class LoadedSubmission:
    """A submission in a worker, which is loaded on first use and after `restart` or a crash.

    `skipped` has the line and the cause for each statement that did not run to its end, and
    `errors` has the exceptions among those causes.
    """

    def __init__(
        self,
        sandbox: Sandbox,
        assignment: Assignment,
        submission: Submission,
        given: Given = _NOTHING_GIVEN,
    ) -> None:
        self._sandbox, self.assignment, self.submission = sandbox, assignment, submission
        self.given = given
        self.errors: list[Error] = []
        self._worker: Worker | None = None
        self._loan: tuple[Collection[str], Lender] | None = None
        self._fatal: set[Statement] = set()
        self._unrun: dict[str, int] = {}
        self.skipped: dict[Statement, tuple[int, Text]] = {
            s: (s.error_line, explain_syntax_error(s.syntax_error))
            for s in submission.statements
            if s.syntax_error
        }

    @property
    def worker(self) -> Worker:
        spent = 0.0
        while not (self._worker and self._worker.alive):
            self._worker = self._sandbox.worker(
                megabytes=self.assignment.megabytes,
                forbidden=self.assignment.forbidden,
                inert=_never_drawing() if self.assignment.draws else PLOTTING,
                files=self._files,
            )
            spent = self._load(self._worker, spent)
        return self._worker

    def restart(self, loan: tuple[Collection[str], Lender] | None = None) -> None:
        """Forget all state. With a `loan`, the lender answers calls of those names instead."""
        self.close()
        self._loan = loan

    def close(self) -> None:
        if self._worker:
            self._worker.close()

    def reaches(self, name: str) -> set[str]:
        """Every top-level name that `name` refers to, directly or through others."""
        reached: set[str] = set()
        frontier = {name}
        while frontier:
            frontier = {n for user in frontier for n in self._uses.get(user, ())} - reached
            reached |= frontier
        return reached

    def uses_variables(self, task: str) -> bool:
        """Whether the task may depend on more than imports, functions and built-in names."""
        kinds = {name: s.kind for s in self.submission.script for name in s.assigns}
        unknown = self.reaches(task) - kinds.keys() - vars(builtins).keys()
        return bool(unknown) or any(kinds.get(name) == "other" for name in self.reaches(task))

    def answer(self, task: str) -> str:
        """Return a digest of the task's code, with its helpers but without the other tasks."""
        names = {task} | (self.reaches(task) - set(self.assignment.task_names))
        statements = (s for s in self.submission.statements if s.kind != "import")
        code = [s.source for s in statements if names.intersection(s.assigns)]
        if not self.submission.bindings(task):
            code = [self.submission.code]
        lines = [line.rstrip() for source in code for line in source.splitlines() if line.strip()]
        return sha256(ascii((lines, self.submission.used_files)).encode()).hexdigest()[:16]

    def notes(self) -> list[Text]:
        """Say what was left out or replaced. A task's own definition is explained with the task."""
        place = self.submission.place
        own = {
            s for task in self.assignment.task_names for s in self.submission.bindings(task)[-1:]
        }
        causes = (cause for s, cause in self.skipped.items() if s not in own or s.kind == "other")
        skips = sorted(dict.fromkeys(causes), key=lambda skip: skip[0])
        notes = [_SKIPPED.format(place=place(line), cause=why) for line, why in skips[:MAX_NOTES]]
        if len(skips) > MAX_NOTES:
            notes.append(_MORE.format(n=len(skips) - MAX_NOTES))
        if self._unrun:
            first = place(min(self._unrun.values()))
            notes.append(_UNRUN.format(libraries=COMMA.join(sorted(self._unrun)), place=first))
        for name in self.assignment.task_names:
            bindings = self.submission.bindings(name)
            defs = [s for s in bindings if s.kind in ("function", "stub") and not s.syntax_error]
            if len(defs) > 1:
                notes.append(_REDEFINED.format(name=name, place=place(defs[-1].line)))
        return notes

    def _load(self, worker: Worker, spent: float) -> float:
        """Run the statements until one kills the worker. Returns the time spent so far."""
        if self._loan:
            worker.lend(*self._loan)
        for statement in self._given_imports:
            worker.run(statement.source, seconds=IMPORT_SECONDS)
        for statement in self.submission.statements:
            is_ours = statement.source.startswith("check_example(")  # a notebook's visible check
            if statement.syntax_error or is_ours or statement in self._fatal:
                continue
            if spent > MAX_SECONDS or len(self._fatal) > MAX_FATAL:
                self.skipped.setdefault(statement, (statement.line, _GAVE_UP))
                continue
            seconds = self._allowance(statement, spent)
            reply = worker.run(
                statement.source, seconds=seconds, line=statement.line, assigns=statement.assigns
            )
            if not self._loan:
                self._record(statement, reply)
            if reply.limit:
                self._fatal.add(statement)
                return spent + self.assignment.seconds * (reply.limit in ("time", "waiting"))
            spent += reply.seconds
        return spent

    def _allowance(self, statement: Statement, spent: float) -> float:
        if statement.kind == "import":
            return IMPORT_SECONDS
        patient = spent < PATIENCE * self.assignment.seconds
        return self.assignment.seconds if patient else QUICK_SECONDS

    def _record(self, statement: Statement, reply: Reply) -> None:
        unrun = set(reply.touched) & {*PLOTTING, *self.assignment.forbidden}
        for library in unrun:
            self._unrun.setdefault(library, statement.line)
        if reply.limit:
            cause = tr("it {did}").format(did=limit_phrase(reply.limit, self.assignment))
            self.skipped[statement] = (statement.line, cause)
        elif reply.error and not unrun and "NotImplementedError" not in reply.error.kinds:
            own = (n for n in reply.error.lines if statement.line <= n <= statement.last_line)
            cause = Text.verbatim(tidy(str(reply.error)).rstrip("."))
            self.skipped[statement] = (next(own, statement.line), cause)
            self.errors.append(reply.error)

    @cached_property
    def _files(self) -> dict[str, bytes]:
        """The student's own files, except where one that was handed out has the name."""
        theirs = {path.partition("/")[0] for path in self.given.files}
        own = self.submission.used_files.items()
        return {p: data for p, data in own if p.partition("/")[0] not in theirs} | {
            **self.given.files
        }

    @cached_property
    def _given_imports(self) -> list[Statement]:
        """The stub's imports that the submission needs and has lost."""
        made = {s.source for s in self.submission.statements if s.kind == "import"}
        lost = (s for s in self.given.imports if s.source not in made)
        return [s for s in lost if s.assigns == ("*",) or s.assigns[0] in self.submission.code]

    @cached_property
    def _uses(self) -> dict[str, set[str]]:
        uses: dict[str, set[str]] = {}
        for statement in self.submission.statements:
            if statement.assigns and statement.kind != "import":
                used = _global_names(statement.source)
                for name in statement.assigns:
                    replaced = statement.kind != "other"
                    uses[name] = used if replaced else used | uses.get(name, set())
        return uses


Load = Callable[[Submission], LoadedSubmission]


def read_solution(course: Course, assignment: Assignment) -> Submission:
    """Return the model answer as a submission."""
    path = course.solution_path(assignment.name)
    return parse_submission("", path.name, path.read_bytes(), assignment)


@cache
def _never_drawing() -> list[str]:
    """Name the plotting libraries that stay fake even where the course draws."""
    return [name for name in PLOTTING if name == "turtle" or not find_spec(name)]


def _global_names(source: str) -> set[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tables = [symtable.symtable(source, "submission", "exec")]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set()
    names = set()
    for table in tables:
        tables += table.get_children()
        names |= {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return names
