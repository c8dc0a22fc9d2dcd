"""Finds the faults of a course's banks that reading them does not show."""

from collections.abc import Iterable, Iterator
from itertools import product

from msgspec import Struct
from msgspec.structs import asdict

from nearbayes.course import Course
from nearbayes.grading.feedback.mistake_matching import load_catalogue
from nearbayes.grading.feedback.wording import COMMON_MISTAKES
from nearbayes.locale import tr
from nearbayes.study.quiz.bank import Bank, Question, located
from nearbayes.study.quiz.draw import PLACEHOLDER
from nearbayes.study.quiz.formulas import formula_problems
from nearbayes.study.quiz.library import Library, course_bank
from nearbayes.study.quiz.marking import mark
from nearbayes.text import Text, UserError

DRAWS = 100


def problems(course: Course, draws: int = DRAWS) -> list[Text]:
    """Return one line for each problem, with its file, line, cause and fix."""
    library = Library(course)
    try:
        banks = library.banks.values()
    except UserError as error:
        return list(_unreadable(library)) or [error.text]
    pairs = [(a.name, task) for a in course.assignments.values() for task in a.task_names]
    tasks = {name for assignment, task in pairs for name in (task, f"{assignment}/{task}")}
    found = list(_unknown_mistakes(course, banks))
    for bank in banks:
        found += [*_unknown_tasks(bank, tasks), *_bad_texts(bank)]
        for number, question in enumerate(bank.questions):
            found += _bad_draws(library, bank, question, f"$.questions[{number}]", draws)
    return list(dict.fromkeys(found))


def known_mistakes(course: Course) -> set[str]:
    """Return every mistake that `check` can name, both as `mistake` and as `task/mistake`."""
    pairs: set[tuple[str, str]] = set()
    for assignment in course.assignments.values():
        wrongs = load_catalogue(course, assignment).implementations
        pairs |= {(wrong.task, wrong.mistake.id) for wrong in wrongs}
        pairs |= set(product(assignment.task_names, COMMON_MISTAKES))
    return {name for task, mistake in pairs for name in (mistake, f"{task}/{mistake}")}


def _unreadable(library: Library) -> Iterator[Text]:
    for path in library.paths:
        try:
            course_bank(path)
        except UserError as error:
            yield error.text


def _unknown_tasks(bank: Bank, tasks: set[str]) -> Iterator[Text]:
    for number, goal in enumerate(bank.goals):
        for task in (task for task in goal.tasks if task not in tasks):
            cause = tr("the course has no task {task!r}. Correct the name.").format(task=task)
            yield located(bank.where(f"$.goals[{number}].tasks"), cause)


def _unknown_mistakes(course: Course, banks: Iterable[Bank]) -> Iterator[Text]:
    treated = [
        (bank.where(f"$.questions[{number}].treats"), name)
        for bank in banks
        for number, question in enumerate(bank.questions)
        for name in question.treats
    ]
    try:
        known = known_mistakes(course) if treated else set()
    except UserError as error:
        yield error.text
        return
    for place, name in treated:
        if name not in known:
            cause = tr("`check` never names the mistake {name!r}. Correct the id.")
            yield located(place, cause.format(name=name))


def _bad_texts(bank: Bank) -> Iterator[Text]:
    for path, text in _texts("$", bank):
        causes = [c for s in (text.en, text.zh) for c in formula_problems(PLACEHOLDER.sub("1", s))]
        if set(PLACEHOLDER.findall(text.en)) != set(PLACEHOLDER.findall(text.zh)):
            causes.append(tr("`en` and `zh` show different <<values>>. Match them."))
        yield from (located(bank.where(path), cause) for cause in causes)


def _bad_draws(
    library: Library, bank: Bank, question: Question, path: str, draws: int
) -> list[Text]:
    prompts = set()
    for seed in range(draws if question.draw else 1):
        try:
            asked = library.ask(bank, question, seed)
            fair = asked.kind == "explain" or mark(asked, asked.solution).correct
        except UserError as error:
            return [error.text]
        if not fair:
            cause = tr("the answer shown, {answer}, is marked wrong. Widen `tolerance`.")
            return [located(bank.where(path), cause.format(answer=asked.solution))]
        prompts.add(asked.prompt)
    if question.draw and len(prompts) == 1 < draws:
        cause = tr("every draw has the same prompt. Show a value with <<name>>.")
        return [located(bank.where(path), cause)]
    return []


def _texts(path: str, value: object) -> Iterator[tuple[str, Text]]:
    if isinstance(value, Text):
        yield path, value
    elif isinstance(value, Struct):
        for name, field in asdict(value).items():
            yield from _texts(f"{path}.{name}", field)
    elif isinstance(value, tuple):
        for number, entry in enumerate(value):
            yield from _texts(f"{path}[{number}]", entry)
