"""Loads a submission into a worker, one top-level statement at a time."""

import builtins
import re
import symtable
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, cached_property
from hashlib import sha256
from importlib.util import find_spec
from typing import Any, NamedTuple

from msgspec.structs import replace

from nearbayes.course import Assignment, Course
from nearbayes.files.text import decode
from nearbayes.grading.feedback.syntax_errors import explain_syntax_error
from nearbayes.grading.feedback.wording import limit_phrase
from nearbayes.grading.notation import tidy
from nearbayes.locale import tr
from nearbayes.sandbox import importing
from nearbayes.sandbox.client import Worker
from nearbayes.sandbox.protocol import Error, Preparation, Reply, Run
from nearbayes.sandbox.scratch import Scratch
from nearbayes.sandbox.workers import Sandbox
from nearbayes.submission.pick import read_solution
from nearbayes.submission.reader import Module, Submission
from nearbayes.submission.statements import Statement, docstring, split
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
_RENAMED = tr(
    "{function} has renamed parameters: {names}. It costs nothing, but keep the given names, "
    "since other code may pass arguments by name."
)
_CODING = re.compile(r"\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")
_GAVE_UP = tr("too much top-level code has failed before it")


class Given(NamedTuple):
    """What any submission can count on: imports, parameters, and files under and over its own."""

    imports: tuple[Statement, ...]
    parameters: dict[str, tuple[str, ...]]
    starters: Mapping[str, bytes]
    files: Mapping[str, bytes]

    @classmethod
    def of(cls, course: Course, assignment: Assignment) -> "Given":
        layout, path = course.layout(assignment.name), course.stub_path(assignment.name)
        stub = path.read_bytes() if path.is_file() else layout.starters.get(assignment.file, b"")
        imports = tuple(s for s in split(decode(stub).replace("\r", "")) if s.kind == "import")
        parameters = read_solution(layout, assignment).parameters
        return cls(imports, parameters, layout.starters, layout.handouts)


class LoadedSubmission:
    """A submission with what has been learnt of its top-level code, in any number of workers.

    `skipped` has the line and the cause for each statement that did not run to its end, and
    `errors` has the exceptions among those causes. `renamed` has, for each function, the student's
    names for the solution's parameters. The `scripts` are modules that must run as a whole when
    they are imported `in_test`.
    """

    def __init__(
        self, sandbox: Sandbox, assignment: Assignment, submission: Submission, given: Given
    ) -> None:
        self.sandbox, self.assignment, self.submission = sandbox, assignment, submission
        self.given, self.names = given, set(assignment.task_names)
        self.folder: Scratch | None = None
        self.errors: list[Error] = []
        self.renamed: dict[str, dict[str, str]] = {}
        self.scripts: Collection[str] = ()
        self.in_test = self.is_imported = False
        self.fatal: set[Statement] = set()
        self._worker: Worker | None = None
        self._lender: LoadedSubmission | None = None
        self._borrowed: tuple[str, ...] = ()
        self._spent = self._wasted = 0.0
        self._unrun: dict[str, int] = {}
        self.skipped: dict[Statement, tuple[int, Text]] = {
            s: (s.error_line, explain_syntax_error(s.syntax_error))
            for s in submission.statements
            if s.syntax_error
        }

    @property
    def worker(self) -> Worker:
        """A worker with no tests, which has imported the modules that define the `names`.

        If a statement ends it, a new one runs the others.
        """
        while not (self._worker and self._worker.alive):
            self._worker, fatal = self.start(self.given.files, self.folder), len(self.fatal)
            lines = (s.line for name in self.names for s in self.submission.bindings(name))
            for path in dict.fromkeys(
                self.submission.module_at(n).path for n in (1, *sorted(lines))
            ):
                self._worker.call(importing.import_file, path, seconds=IMPORT_SECONDS)
            if len(self.fatal) == fatal:
                break  # if it has died all the same, every call says so
        return self._worker

    def start(
        self,
        given: Mapping[str, bytes],
        folder: Scratch | None = None,
        preparation: Preparation | None = None,
    ) -> Worker:
        """Start a worker whose folder has the `given` files over the submission's."""
        worker = self.sandbox.worker(
            megabytes=self.assignment.megabytes,
            forbidden=self.assignment.forbidden,
            inert=inert_libraries(self.assignment),
            files=laid_over(self.given.starters, self._own_files(), given),
            folder=folder,
            modules={m.path: m.offset for m in self.submission.modules if m.path not in given},
            parameters=self.given.parameters,
            preparation=preparation,
        )
        unloaded = {module.path: module for module in self.submission.modules}

        def load(request: list[Any]) -> Reply:
            match request:
                case [str(path)] if path in unloaded:
                    module, self.is_imported = unloaded.pop(path), True
                    is_whole = self.in_test and path in self.scripts
                    return Reply(False) if is_whole else self._load(worker, module)
            return Reply(limit="crash")

        worker.services |= {"import": load, "borrow": self._borrow}
        self._spent, self.in_test = self._wasted, False
        return worker

    def copy(self) -> "LoadedSubmission":
        """Return the same submission for a run from which nothing may reach the feedback."""
        other = LoadedSubmission(self.sandbox, self.assignment, self.submission, self.given)
        other.fatal, other._wasted = set(self.fatal), self._wasted
        return other

    def restart(self, lender: "LoadedSubmission | None" = None, names: Iterable[str] = ()) -> None:
        """Forget all state. From now on, the `lender` answers the calls of these `names`."""
        self.close()
        self._lender, self._borrowed = lender, tuple(names)

    def close(self) -> None:
        for opened in (self._worker, self._lender):
            if opened:
                opened.close()

    def defines(self, name: str) -> bool:
        """Whether some statement that ran to its end may have bound this name."""
        bindings = (*self.submission.bindings(name), *self.submission.bindings("*"))
        return any(statement not in self.skipped for statement in bindings)

    def forbidden_in(self, reply: Reply) -> list[str]:
        """Name the forbidden libraries that were used during a request."""
        return sorted(set(reply.touched).intersection(self.assignment.forbidden))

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
        if not self.submission.bindings(task) or self.submission.modules[1:]:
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
        for name, pairs in self.renamed.items():
            shown = [f"{a[:40]} → {b[:40]}" for a, b in pairs.items() if (a + b).isidentifier()]
            notes.append(_RENAMED.format(function=tidy(name), names=COMMA.join(shown[:9])))
        return notes

    def _borrow(self, request: list[Any]) -> Reply:
        """Call the lender's version of a helper, in its own worker.

        It cannot run in this process, because the student chooses the arguments and they must meet
        the limits. It cannot run in the student's worker, who could then read it.
        """
        match request:
            case [str(name), list(args), dict(kwargs)] if self._lender and name in self._borrowed:
                # The student's version may take extra, optional arguments. The solution does not.
                known = self.given.parameters[name]
                call = name, args[: len(known)], {k: v for k, v in kwargs.items() if k in known}
                seconds = self.assignment.seconds
                reply = self._lender.worker.call(importing.pickled_result, *call, seconds=seconds)
                return Reply((reply.value, reply.error), limit=reply.limit, seconds=reply.seconds)
        return Reply(limit="crash")

    def _load(self, worker: Worker, module: Module) -> Reply:
        """Run a module's statements, until one of them ends the worker."""
        own = [s for s in self.submission.statements if self.submission.module_at(s.line) is module]
        preamble = list(self._preamble(module))
        for statement in (*preamble, *own):
            is_ours = statement.source.startswith("check_example(")  # a notebook's visible check
            if statement.syntax_error or is_ours or statement in self.fatal:
                continue
            if self._spent > MAX_SECONDS or len(self.fatal) > MAX_FATAL:
                self.skipped.setdefault(statement, (statement.line, _GAVE_UP))
                continue
            seconds, fatal = self._allowance(statement), len(self.fatal)
            reply = worker.ask(
                Run(seconds, statement.source, statement.line, statement.assigns, self._borrowed)
            )
            if reply.limit and len(self.fatal) > fatal:
                return reply  # it died in a module that this statement imports
            if not self._lender and (statement not in preamble or reply.limit):
                self._record(statement, reply)
            if reply.limit:
                self.fatal.add(statement)
                self._wasted += self.assignment.seconds * (reply.limit in ("time", "waiting"))
                return reply
            self._spent += reply.seconds
        return Reply(True)

    def _allowance(self, statement: Statement) -> float:
        if statement.kind == "import":
            return IMPORT_SECONDS
        patient = self._spent < PATIENCE * self.assignment.seconds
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
            if "'return' outside" in cause.en:  # it parses, so only running it finds this
                cause = explain_syntax_error(cause.en)
            self.skipped[statement] = (next(own, statement.line), cause)
            self.errors.append(reply.error)

    def _preamble(self, module: Module) -> Iterable[Statement]:
        """Yield the module's docstring, and the stub's imports that the main module has lost."""
        if re.match(r"(\s*#.*)*+\s*[ru]?['\"]", module.text, re.I):
            yield Statement(f"__doc__ = {docstring(module.text)!r}", module.offset + 1)
        made = {s.source for s in self.submission.statements if s.kind == "import"}
        for lost in (s for s in self.given.imports if s.source not in made and not module.offset):
            if lost.assigns == ("*",) or lost.assigns[0] in self.submission.code:
                yield replace(lost, line=1)

    def _own_files(self) -> dict[str, bytes]:
        """Write the modules as UTF-8. Except in a script, what does not parse becomes a comment."""
        broken = (s for s in self.submission.statements if s.syntax_error)
        numbers = {n for s in broken for n in range(s.line, s.last_line + 1)}
        modules = {}
        for module in self.submission.modules:
            text = _CODING.sub(r"\1utf-8", module.text)
            if numbers and module.path not in self.scripts:
                lines = enumerate(text.split("\n"), module.offset + 1)
                text = "\n".join("#" * (number in numbers) + line for number, line in lines)
            modules[module.path] = text.encode(errors="replace")
        return laid_over(self.submission.used_files, modules)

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


def laid_over(*layers: Mapping[str, bytes]) -> dict[str, bytes]:
    """Merge files. Each hides those of earlier layers that have its path or its module's name."""
    files: dict[str, bytes] = {}
    for layer in layers:
        folders = (
            {path[: m.start()] for path in layer for m in re.finditer("/", path)} if files else ()
        )
        places = {*layer, *(path.removesuffix(".py") for path in layer)} if files else set()
        files = {
            path: data
            for path, data in files.items()
            if path not in folders
            and not any(path[: m.start()] in places for m in re.finditer("/", path))
        } | {**layer}
    return files


def inert_libraries(assignment: Assignment) -> list[str]:
    """Name the plotting libraries that do nothing in this assignment's workers."""
    return _never_drawing() if assignment.draws else list(PLOTTING)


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
