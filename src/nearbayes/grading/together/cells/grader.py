"""Grades an nbgrader assignment: a student's notebooks in, a report out."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from nearbayes.course import PUBLIC_SEED, Assignment, Course
from nearbayes.course.notebooks.source import Source
from nearbayes.grading.opening import Grader
from nearbayes.grading.together.cells.autograded import autograded_notebook
from nearbayes.grading.together.cells.confirming import Confirmer
from nearbayes.grading.together.cells.outcome import Outcome
from nearbayes.grading.together.cells.results import CellScorer, Executed
from nearbayes.grading.together.cells.session import PLOTS, SHELL, NotebookRunner
from nearbayes.grading.together.cells.source_run import run_source
from nearbayes.locale import tr
from nearbayes.report import Report, TaskResult
from nearbayes.sandbox.workers import Sandbox
from nearbayes.submission.notebooks.arrange import arranged
from nearbayes.submission.notebooks.handed_in import Copy, HandedIn, handed_in
from nearbayes.submission.reader import Submission
from nearbayes.text import COMMA, Text, UserError

MAX_NOTES = 8

_ABSENT = tr("{notebook} was not handed in.")
_RENAMED = tr("{file} was graded as {notebook}.")
_RESTORED = tr("These cells were missing from {file}, and were put back: {cells}.")
_SHELL = tr("Skipped a shell command at {place}: homework cannot start other programs.")
_STOPPED = tr("Stopped the cell at {place}. {cause}")
_MORE = tr("There are {n} more notes like these.")
_UNRELEASED = tr(
    "The tests in source/{name} have been edited, but those that were released still count. To "
    "use the new ones, run: nearbayes class release {name}"
)
_NO_IPYTHON = tr(
    "Grading notebooks needs the nbgrader extra. In the nearbayes source folder, run: "
    "pip install '.[nbgrader]'"
)
_OTHER_KERNEL = tr(
    "{path} is in {language}, and only Python notebooks can be confined. To run it in its own "
    "kernel, where homework could read or change your files, pass --trust."
)


class _Files(NamedTuple):
    """What the earlier notebooks have left in the folder, without their hidden tests and with."""

    public: dict[str, bytes]
    scored: dict[str, bytes]


class CellGrader(Grader):
    """Keeps a warm sandbox and the outcome of the source notebooks. For one thread at a time.

    It reports on the assignment's tasks, which may be only some of the notebooks' graded cells.
    `source` has the notebooks, if they are not as the course has them. Raises `UserError` if this
    machine keeps them from passing their own tests. `warnings` are for staff.
    """

    def __init__(
        self,
        course: Course,
        assignment: Assignment,
        seed: int = PUBLIC_SEED,
        confined: bool = True,
        hidden: Iterable[Path] = (),
        source: Source | None = None,
    ) -> None:
        self._assignment = assignment
        self._source = source = source or Source(course.source_folder(assignment.name))
        source.require_tasks()
        for notebook in source.notebooks.values():
            if confined and not notebook.is_python:
                raise UserError(
                    _OTHER_KERNEL.format(path=notebook.path, language=notebook.language)
                )
        if not find_spec("IPython"):
            raise UserError(_NO_IPYTHON)
        imports = source.imports()
        plots = [PLOTS] if any(name.startswith("matplotlib") for name in imports) else []
        secrets = [*course.roots, source.folder, *hidden]
        self.sandbox = Sandbox([SHELL, *imports, *plots], confined=confined, hidden=secrets)
        self._session = NotebookRunner(self.sandbox, source, seed, trusted=not confined)
        try:
            self._models, warnings = run_source(source, self._session, assignment)
        except BaseException:
            self.sandbox.close()
            raise
        self.warnings = tuple(warnings)
        if source.is_edited():
            self.warnings += (_UNRELEASED.format(name=assignment.name),)
        self._confirmers = {name: Confirmer(self._session, m) for name, m in self._models.items()}
        self._scorers = {
            name: CellScorer(assignment, model) for name, model in self._models.items()
        }

    def grade(self, submission: Submission, only: Collection[str] = ()) -> Report:
        """Report on every task, or `only` on these. Every notebook is run either way."""
        work = handed_in(self._source, submission.files, submission.file)
        given = self._source.files_for(work.files)
        modules = self._source.own_modules(given)
        files = _Files(given, given)
        results: dict[str, TaskResult] = {}
        notebooks: dict[str, Executed] = {}
        notes = [*submission.notes, *filter(None, [submission.problem]), *work.problems.values()]
        for name, originals in self._source.cells.items():
            if copy := work.copies.get(name):
                notebooks[name], found, files = self._graded(name, copy, files, modules)
                results |= found
                notes += self._notes(name, notebooks[name])
            else:
                steps = arranged(originals, [])
                notebooks[name] = Executed(name, steps, [], [Outcome()] * len(steps))
                results |= {r.name: r for r in self._absent(name, work, submission)}
        if not modules and not any(s.is_written for n in notebooks.values() for s in n.steps):
            results = {name: replace(result, status="missing") for name, result in results.items()}
        if len(notes) > MAX_NOTES + 1:
            notes[MAX_NOTES:] = [_MORE.format(n=len(notes) - MAX_NOTES)]
        return Report(
            submission.student,
            self._assignment.name,
            tuple(
                results[name] for name in self._assignment.task_names if not only or name in only
            ),
            tuple(notes),
            next((copy.file for copy in work.copies.values()), submission.file),
            _missing_packages(notebooks.values()),
            {
                name: autograded_notebook(self._source.notebooks[name], notebook, results)
                for name, notebook in notebooks.items()
            },
        )

    def _graded(
        self, name: str, copy: Copy, files: _Files, modules: bytes
    ) -> tuple[Executed, dict[str, TaskResult], _Files]:
        """Run a notebook for its scores, and again as it was released if that is any different."""
        work = replace(self._models[name].notebook, steps=copy.steps, files=files.public)
        code = (step for step in copy.steps if step.kind == "code")
        has_secrets = files.public != files.scored or any(s.text != s.public for s in code)
        public = scored = self._session.run(replace(work, files=files.scored), hidden=True)
        if has_secrets:
            scored.close()
            public = self._session.run(work)
        with closing(public):
            executed = Executed(copy.file, copy.steps, scored.outcomes, public.outcomes)
            results = {each.name: each for each in self._scorers[name].results(executed, modules)}
            opinions = self._confirmers[name].opinions(public, scored, results)
        results |= {task: opinion.applied_to(results[task]) for task, opinion in opinions.items()}
        return executed, results, _Files(public.files, scored.files)

    def _absent(self, name: str, work: HandedIn, submission: Submission) -> Iterator[TaskResult]:
        reason = work.problems.get(name) or submission.problem or _ABSENT.format(notebook=name)
        for cell in self._source.notebooks[name].cells:
            if cell.task:
                yield TaskResult(cell.task, 0, cell.points, "missing", explanation=reason)

    def _notes(self, name: str, notebook: Executed) -> Iterator[Text]:
        if Path(notebook.file).name != name:
            yield _RENAMED.format(file=notebook.file, notebook=name)
        if lost := [s.original.name for s in notebook.steps if not (s.cell or s.original.question)]:
            yield _RESTORED.format(file=notebook.file, cells=COMMA.join(lost))
        for position, outcome in enumerate(notebook.public):
            if outcome.skipped:
                yield _SHELL.format(place=notebook.place(position))
            if outcome.limit and not notebook.steps[position].original.is_test:
                yield _STOPPED.format(
                    place=notebook.place(position), cause=self._scorers[name].cause(outcome)
                )


def _missing_packages(notebooks: Iterable[Executed]) -> tuple[str, ...]:
    """Return the packages that a notebook names and failed to import, and this machine lacks."""
    names = {
        name
        for notebook in notebooks
        for outcome in (*notebook.public, *notebook.scored)
        if outcome.failure
        and (name := outcome.failure.missing_module.partition(".")[0]).isidentifier()
        and (outcome in notebook.public or any(name in step.public for step in notebook.steps))
    }
    return tuple(sorted(name for name in names if name != "__main__" and not find_spec(name)))
