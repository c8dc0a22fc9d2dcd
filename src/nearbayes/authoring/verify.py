"""Finds the faults of an assignment. Each problem names the file, the reason and the fix."""

import io
from collections.abc import Iterator
from contextlib import redirect_stdout

from msgspec.structs import replace

from nearbayes.authoring.stubs import stale_files
from nearbayes.authoring.wrong_submissions import junk_submissions, wrong_submissions
from nearbayes.catalogue import Catalogue
from nearbayes.course import Assignment, Course
from nearbayes.course.handout import fits_a_notebook, notebook_bytes, notebook_cells, starter_files
from nearbayes.course.layout import Files
from nearbayes.course.notebooks.source import Source
from nearbayes.grading.feedback.mistake_matching import load_catalogue
from nearbayes.grading.feedback.wording import COMMON_MISTAKES
from nearbayes.grading.grader import PytestGrader
from nearbayes.grading.opening import open_grader
from nearbayes.locale import tr
from nearbayes.report import GraderError, Report, TaskResult
from nearbayes.sandbox.confinement import why_unconfinable
from nearbayes.submission.pick import read_files
from nearbayes.submission.reader import Submission
from nearbayes.text import COMMA, Text, UserError

_STALE = tr("{path} is missing, or differs from what the solution gives. Run `{command}`.")
WRONG_EXAMPLE = tr("solutions/{name}.py: correct the `>>>` example of {task}: {cause}")
_NO_TASK = tr("graders/mistakes/{name}.py: {task} is not a task. Give its probes to: {known}.")
_PROBES_RAISE = tr("graders/mistakes/{name}.py: the probes of {task} raise {error!r}")
_PROBE_REJECTED = tr(
    "graders/mistakes/{name}.py: the solution of {task} rejects the probe {args}: {error!r}"
)
_UNEXPLAINED = tr(
    "graders/mistakes/{name}.py: {mistake} has no explanation on {task}, so a student would be "
    "told nothing. Add the mistake, with a message and an implementation."
)
_SOLUTION_FAILS = tr(
    "{path}: {task} fails, so right answers would lose marks. Correct it or its test. {said}"
)
_STUB_EARNS = tr(
    "{path}: the stub earns {score:g} of {points:g} on {task}, so students get that for no work. "
    "Take the answer out of the stub, or add a test that it fails."
)
_JUNK_EARNS = tr(
    "{path}: `return {junk}` earns {score:g} of {points:g} on {task}, although it "
    "ignores its input. Add cases with other results."
)
_PASSES = tr(
    "{path}: {mistake} ({label}) on {task} passes, so a student who makes this "
    "mistake gets full marks. Add a test that it fails."
)
_MISNAMED = tr(
    "graders/mistakes/{name}.py: {mistake} ({label}) on {task} is named {named}, so a student "
    "would not be told this mistake. Add probes that set it apart, or a check that blames it. "
    "Its report: {said}"
)


def problems(course: Course, assignment: Assignment) -> Iterator[Text]:
    """Yield what would give a wrong mark or wrong feedback, in the tasks that are autograded."""
    tasks = tuple(task for task in assignment.tasks if not task.manual)
    find = _notebook_problems if assignment.runner == "cells" else _pytest_problems
    try:
        yield from find(course, replace(assignment, tasks=tasks)) if tasks else ()
    except UserError as error:
        yield error.text
    except GraderError as error:
        yield Text.verbatim(str(error))


def author_grader(course: Course, assignment: Assignment) -> PytestGrader:
    """Return a grader whose workers can run a file of mistakes, which imports the catalogue."""
    preload = (*assignment.preload, "nearbayes.catalogue")
    return PytestGrader(
        course, replace(assignment, preload=preload), confined=not why_unconfinable()
    )


def as_submission(assignment: Assignment, files: Files) -> Submission:
    """Return work whose files lie as the solution's do."""
    return read_files("", files, assignment, graded=assignment.file)


def _notebook_problems(course: Course, assignment: Assignment) -> Iterator[Text]:
    """Grade the source notebooks, and empty ones, into which the released cells are put back."""
    paths = [each.path for each in Source(course.source_folder(assignment.name)).notebooks.values()]
    solved = {path.name: path.read_bytes() for path in paths}
    blank = dict.fromkeys(solved, notebook_bytes([]))
    with open_grader(course, assignment, confined=not why_unconfinable()) as grader:
        best, least = (
            grader.grade(Submission("", paths[0].name, files=files)) for files in (solved, blank)
        )
    yield from _solution_problems(f"source/{assignment.name}", best)
    yield from _stub_problems(f"source/{assignment.name}", least, share=1)


def _pytest_problems(course: Course, assignment: Assignment) -> Iterator[Text]:
    name, catalogue = assignment.name, load_catalogue(course, assignment)
    yield from _handout_problems(course, assignment)
    _require_sound_probes(course, assignment, catalogue)
    layout = course.layout(name)
    solution = f"solutions/{name}" + ("" if layout.is_folder else ".py")
    has_grader = layout.grader_path.exists()
    tests = layout.grader_path.relative_to(layout.root).as_posix() if has_grader else solution
    with author_grader(course, assignment) as grader:
        yield from _solution_problems(solution, grader.report_on(grader.suite.solution))
        # Each test of an ordinary file has its own point, so a wrong answer may well earn some.
        # Of checks, a constant may pass those of special cases, which have less than half.
        stub_share, junk_share = (1, 1) if grader.suite.together else (0, 0.5)
        stub = as_submission(assignment, starter_files(course, assignment, "en"))
        yield from _stub_problems(tests, grader.report_on(stub), stub_share)
        told = set()
        for junk, tasks, files in junk_submissions(course, assignment):
            for task in grader.report_on(as_submission(assignment, files), tasks).tasks:
                if task.is_held and "__eq__" not in junk:  # so the tests themselves are too weak
                    task = replace(task, score=task.claimed)
                if _earns(task, junk_share) and task.name not in told:
                    told.add(task.name)
                    yield _JUNK_EARNS.format(path=tests, junk=junk, **_scores(task))
        yield from _naming_problems(course, assignment, grader, catalogue, tests)


def _solution_problems(path: str, report: Report) -> Iterator[Text]:
    for task in report.tasks:
        if task.status != "passed":
            yield _SOLUTION_FAILS.format(path=path, task=task.name, said=_said(task))


def _stub_problems(path: str, report: Report, share: float) -> Iterator[Text]:
    for task in report.tasks:
        if _earns(task, share):
            yield _STUB_EARNS.format(path=path, **_scores(task))


def _handout_problems(course: Course, assignment: Assignment) -> list[Text]:
    name = assignment.name
    found = [
        _STALE.format(
            path=path.relative_to(course.root_of(name)).as_posix(), command="nearbayes course build"
        )
        for path in stale_files(course, assignment)
    ]
    if not fits_a_notebook(course, assignment):
        return found
    cells = notebook_cells(course, assignment, "en")
    with course.beside_handouts(name), redirect_stdout(io.StringIO()):
        names = vars(course.solution(name))
        exec(next(cell.source for cell in cells if cell.role == "setup"), names)
        for cell in (cell for cell in cells if cell.role == "check"):
            try:
                exec(cell.source, names)
            except Exception as error:
                found.append(WRONG_EXAMPLE.format(name=name, task=cell.task, cause=error))
    return found


def _require_sound_probes(course: Course, assignment: Assignment, catalogue: Catalogue) -> None:
    """Raise unless the solution takes every probe. Nothing can be graded until it does."""
    name = assignment.name
    for task, probes in catalogue.probes_of.items():
        if task not in assignment.task_names:
            known = COMMA.join(assignment.task_names)
            raise UserError(_NO_TASK.format(name=name, task=task, known=known))
        try:
            inputs = probes.inputs()
        except Exception as error:
            raise UserError(_PROBES_RAISE.format(name=name, task=task, error=error)) from None
        for args in inputs:
            try:
                with course.beside_handouts(name):
                    probes.observe(getattr(catalogue.reference, task), *args)
            except Exception as error:
                said = _PROBE_REJECTED.format(name=name, task=task, args=args, error=error)
                raise UserError(said) from None


def _naming_problems(
    course: Course, assignment: Assignment, grader: PytestGrader, catalogue: Catalogue, path: str
) -> Iterator[Text]:
    name = assignment.name
    for task, checks in grader.suite.checks.items():
        shown = {i.mistake.id for i in catalogue.implementations if i.task == task}
        named = shown | {check.scoring.blames or "" for check in checks}
        for mistake in sorted(named - {"", *COMMON_MISTAKES}):
            if mistake not in shown or not catalogue.explanation(task, mistake):
                yield _UNEXPLAINED.format(name=name, mistake=mistake, task=task)
    for task, mistake, label, files in wrong_submissions(course, assignment, catalogue):
        (result,) = grader.report_on(as_submission(assignment, files), [task]).tasks
        subject = {"name": name, "mistake": mistake, "label": label, "task": task}
        is_catalogued = task in catalogue.probes_of or mistake not in COMMON_MISTAKES
        if result.status == "passed":
            yield _PASSES.format(**subject, path=path)
        elif result.mistake != mistake and is_catalogued:
            yield _MISNAMED.format(**subject, named=result.mistake, said=_said(result))


def _earns(task: TaskResult, share: float) -> bool:
    return task.score > 0 and task.score >= share * task.max_score


def _scores(task: TaskResult) -> dict[str, object]:
    return {"task": task.name, "score": task.score, "points": task.max_score}


def _said(task: TaskResult) -> Text:
    return Text(" ".join(task.message("en").split()), " ".join(task.message("zh").split()))
