"""What `course verify` asks of the banks, beyond what reading them checks."""

import re
from collections.abc import Iterable, Iterator
from itertools import product

from msgspec import Struct
from msgspec.structs import asdict

from nearbayes.course import Course
from nearbayes.grading.mistake_matching import load_catalogue
from nearbayes.grading.wording import COMMON_MISTAKES
from nearbayes.learning.quiz.bank import Bank, Question
from nearbayes.learning.quiz.draw import PLACEHOLDER
from nearbayes.learning.quiz.formulas import FORMULA, formula_problems
from nearbayes.learning.quiz.library import Library, course_bank
from nearbayes.learning.quiz.marking import mark
from nearbayes.text import Text, UserError, has_chinese

DRAWS = 100
PROSE = re.compile(r"[A-Za-z]{2,}[ ,]+[a-z]{2,}[ ,]+[a-z]{2,}")


def problems(course: Course, draws: int = DRAWS) -> list[str]:
    """One line for each: file, line, cause and fix."""
    library = Library(course)
    try:
        banks = library.banks.values()
    except UserError as error:
        return list(_unreadable(library)) or [str(error)]
    tasks = {name for assignment in course.assignments.values() for name in assignment.task_names}
    found = list(_unknown_mistakes(course, banks, tasks))
    for bank in banks:
        found += [*_unknown_tasks(bank, tasks), *_untranslated(bank), *_bad_formulas(bank)]
        for number, question in enumerate(bank.questions):
            found += _bad_draws(library, bank, question, f"$.questions[{number}]", draws)
    return list(dict.fromkeys(found))


def _unreadable(library: Library) -> Iterator[str]:
    for path in library.paths:
        try:
            course_bank(path)
        except UserError as error:
            yield str(error)


def _unknown_tasks(bank: Bank, tasks: set[str]) -> Iterator[str]:
    for number, goal in enumerate(bank.goals):
        for task in (task for task in goal.tasks if task not in tasks):
            place = bank.where(f"$.goals[{number}].tasks")
            yield f"{place}: the course has no task {task!r}. Correct the name."


def _unknown_mistakes(course: Course, banks: Iterable[Bank], tasks: set[str]) -> Iterator[str]:
    treated = [
        (bank.where(f"$.questions[{number}].treats"), name)
        for bank in banks
        for number, question in enumerate(bank.questions)
        for name in question.treats
    ]
    pairs = set(product(tasks, COMMON_MISTAKES))
    for assignment in course.assignments.values() if treated else ():
        try:
            catalogue = load_catalogue(course, assignment)
        except Exception as error:
            path = course.mistakes_path(assignment.name)
            yield f"{path}: it fails to load ({error}), so `treats` is unchecked. Mend it."
            return
        pairs |= {(wrong.task, wrong.mistake.id) for wrong in catalogue.implementations}
    known = {name for task, mistake in pairs for name in (mistake, f"{task}/{mistake}")}
    for place, name in treated:
        if name not in known:
            yield f"{place}: `check` never names the mistake {name!r}. Correct the id."


def _untranslated(bank: Bank) -> Iterator[str]:
    """An item in one language throughout is its author's choice. A half-translated one is not."""
    goals = [(f"$.goals[{n}]", goal) for n, goal in enumerate(bank.goals)]
    for start, item in [*bank.items(), *goals]:
        texts = dict(_texts(start, item))
        translated = any(text.en != text.zh for text in texts.values())
        for path, text in texts.items():
            if not translated and not {f"{path}.en", f"{path}.zh"} & bank.lines.keys():
                continue
            en, zh = (PLACEHOLDER.sub("0", FORMULA.sub("0", s)) for s in (text.en, text.zh))
            if PROSE.search(en) and not has_chinese(zh):
                yield f"{bank.where(path)}: the Chinese is missing. Add `zh`."
            elif en == zh and has_chinese(en):
                yield f"{bank.where(path)}: the English is missing. Add `en`."
            elif set(PLACEHOLDER.findall(text.en)) != set(PLACEHOLDER.findall(text.zh)):
                yield f"{bank.where(path)}: `en` and `zh` show different <<values>>. Match them."


def _bad_formulas(bank: Bank) -> Iterator[str]:
    for path, text in _texts("$", bank):
        for source in (text.en, text.zh):
            for problem in formula_problems(PLACEHOLDER.sub("1", source)):
                yield f"{bank.where(path)}: {problem}."


def _bad_draws(
    library: Library, bank: Bank, question: Question, path: str, draws: int
) -> list[str]:
    prompts = set()
    for seed in range(draws if question.draw else 1):
        try:
            asked = library.ask(bank, question, seed)
            fair = mark(asked, asked.solution).correct
        except UserError as error:
            return [str(error)]
        if not fair:
            cause = f"the answer shown, {asked.solution}, is marked wrong. Widen `tolerance`"
            return [f"{bank.where(path)}: {cause}."]
        prompts.add(asked.prompt)
    if question.draw and len(prompts) == 1 < draws:
        return [f"{bank.where(path)}: every draw has the same prompt. Show a value with <<name>>."]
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
