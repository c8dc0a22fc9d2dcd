"""Proves an assignment. Each problem is one line that names the file and the fix."""

from collections.abc import Iterator

from msgspec.structs import replace

from nearbayes.authoring.stubs import stale_files
from nearbayes.authoring.wrong_submissions import JUNK, wrong_submissions
from nearbayes.catalogue import Catalogue
from nearbayes.course import Assignment, Course, read_course_file
from nearbayes.course.handout import notebook_cells, stub_source
from nearbayes.grading.grader import Grader
from nearbayes.grading.mistake_matching import load_catalogue
from nearbayes.grading.wording import COMMON_MISTAKES
from nearbayes.report import GraderError, Report
from nearbayes.sandbox.confinement import why_unconfinable
from nearbayes.submission.reader import parse_submission
from nearbayes.text import UserError, has_chinese


def problems(course: Course, assignment: Assignment) -> Iterator[str]:
    try:
        catalogue = load_catalogue(course, assignment)
        yield from _handout_problems(course, assignment)
        _require_sound_probes(assignment, catalogue)
        with author_grader(course, assignment) as grader:
            yield from _wording_problems(assignment, grader, catalogue)
            yield from _scoring_problems(course, assignment, grader)
            yield from _naming_problems(course, assignment, grader, catalogue)
    except (UserError, GraderError) as error:
        yield str(error)


def author_grader(course: Course, assignment: Assignment) -> Grader:
    """Its workers can also run a file of mistakes, which imports `nearbayes.catalogue`."""
    preload = (*assignment.preload, "nearbayes.catalogue")
    return Grader(course, replace(assignment, preload=preload), confined=not why_unconfinable())


def grade_source(grader: Grader, assignment: Assignment, source: str, *only: str) -> Report:
    submission = parse_submission("", f"{assignment.name}.py", source.encode(), assignment)
    return grader.mark(submission, only)


def _handout_problems(course: Course, assignment: Assignment) -> Iterator[str]:
    name = assignment.name
    for path in stale_files(course, assignment):
        shown = path.relative_to(course.root_of(name)).as_posix()
        yield f"{shown} is stale or missing. Run `nearbayes course build`."
    cells = notebook_cells(course, assignment, "en")
    names = vars(course.solution(name))
    exec(next(cell.source for cell in cells if cell.role == "setup"), names)
    for cell in (cell for cell in cells if cell.role == "check"):
        if "check_example" not in cell.source:
            yield f"solutions/{name}.py: give {cell.task} a `>>>` example with its result."
        try:
            exec(cell.source, names)
        except Exception as error:
            yield f"solutions/{name}.py: correct the `>>>` example of {cell.task}: {error}"


def _require_sound_probes(assignment: Assignment, catalogue: Catalogue) -> None:
    """Grading asks the probes, so nothing can be proved until they work."""
    mistakes = f"graders/mistakes/{assignment.name}.py"
    for name, probes in catalogue.probes_of.items():
        if name not in assignment.task_names:
            known = ", ".join(assignment.task_names)
            raise UserError(
                f"{mistakes}: {name} is not a task. Give its probes to one of: {known}."
            )
        try:
            inputs = probes.inputs()
        except Exception as error:
            raise UserError(f"{mistakes}: the probes of {name} raise {error!r}") from None
        for args in inputs:
            try:
                probes.observe(getattr(catalogue.reference, name), *args)
            except Exception as error:
                raise UserError(
                    f"{mistakes}: the solution of {name} rejects the probe {args}: {error!r}"
                ) from None


def _wording_problems(
    assignment: Assignment, grader: Grader, catalogue: Catalogue
) -> Iterator[str]:
    settings = f"assignments/{assignment.name}.yaml"
    chinese = {f"{settings}: the title": assignment.title.zh, f"{settings}: `zh`": assignment.zh}
    for task in assignment.tasks:
        if len(task.hints) not in (2, 3):
            yield f"{settings}: give {task.name} two or three hints."
        chinese[f"{settings}: `zh` of {task.name}"] = task.zh
        for number, hint in enumerate(task.hints, 1):
            chinese[f"{settings}: hint {number} of {task.name}"] = hint.zh
        for check in grader.suite.checks[task.name]:
            place = f"graders/test_{assignment.name}.py: the docstring of {check.item.originalname}"
            chinese[f"{place} (second paragraph)"] = check.title.zh
    mistakes = f"graders/mistakes/{assignment.name}.py"
    for wrong in catalogue.implementations:
        explanation = catalogue.explanation(wrong.task, wrong.mistake.id)
        if explanation or wrong.mistake.id not in COMMON_MISTAKES:
            chinese[f"{mistakes}: {wrong.mistake.id}"] = explanation.zh if explanation else ""
    for place, text in chinese.items():
        if not has_chinese(text):
            yield f"{place} has no Chinese. Add the translation."
    for name, checks in grader.suite.checks.items():
        shown = {i.mistake.id for i in catalogue.implementations if i.task == name}
        for blamed in {c.scoring.blames for c in checks} - shown - {None, *COMMON_MISTAKES}:
            yield f"{mistakes}: a check of {name} blames {blamed}. Add an implementation of it."


def _scoring_problems(course: Course, assignment: Assignment, grader: Grader) -> Iterator[str]:
    name = assignment.name
    solution = read_course_file(course.solution_path(name))
    for task in grade_source(grader, assignment, solution).tasks:
        if task.status != "passed":
            said = " ".join(task.message("en").split())
            yield f"solutions/{name}.py: {task.name} fails. Correct it or its check. {said}"
    worthless = {"the stub": stub_source(course, assignment, "en")}
    for junk in JUNK:
        functions = (
            f"def {t}(*args, **kwargs):\n    return {junk}\n" for t in assignment.task_names
        )
        worthless[f"`return {junk}`"] = "".join(functions)
    for label, source in worthless.items():
        for task in grade_source(grader, assignment, source).tasks:
            if task.score:
                yield (
                    f"graders/test_{name}.py: {label} earns {task.score:g} on {task.name}. Add "
                    "other cases to the check that it passes, or mark that check property_only."
                )


def _naming_problems(
    course: Course, assignment: Assignment, grader: Grader, catalogue: Catalogue
) -> Iterator[str]:
    mistakes = f"graders/mistakes/{assignment.name}.py"
    for task, mistake, label, source in wrong_submissions(course, assignment, catalogue):
        (result,) = grade_source(grader, assignment, source, task).tasks
        subject = f"{mistake} ({label}) on {task}"
        if result.status == "passed":
            yield f"graders/test_{assignment.name}.py: {subject} passes. Add a check that it fails."
        elif result.mistake != mistake:
            said = " ".join(result.message("en").split())
            yield (
                f"{mistakes}: {subject} is named {result.mistake}. Add probes that set it apart, "
                f"or a check that blames it. Its report: {said}"
            )
