"""Releases a bank as a graded quiz or for practice, regrades it, and says who may see it."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from nearbayes.classroom import changes
from nearbayes.classroom.actions import action
from nearbayes.classroom.actions.rules import with_rules
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.lines import policy_lines
from nearbayes.classroom.papers import (
    every_paper,
    find_bank,
    follow_opening,
    keys_are_shown,
    paper_of,
    save_marked,
)
from nearbayes.classroom.times import show_time
from nearbayes.course import Course
from nearbayes.locale import tr
from nearbayes.store import attempts
from nearbayes.store.records import Policy, Release, now
from nearbayes.study.quiz.bank import Bank, MultipleQuestion
from nearbayes.study.quiz.library import Library
from nearbayes.study.quiz.paper import draw_questions, gradable, with_current_keys
from nearbayes.text import COMMA, Text, UserError

MAX_QUESTIONS = 200  # a form has at most 1,000 fields
FIRST_POLICY = Policy(attempts=1, feedback="score")

RELEASED = tr("Released {name}. Students take it on the site. Questions: {count}.")
READY = tr("{name} is ready. Students see nothing of it until it opens.")
NAME_TAKEN = tr("An assignment and a graded quiz cannot both be called {name}. Rename one.")
NOTHING_TO_MARK = tr("The bank {bank!r} has no question that can be marked automatically.")
TOO_LONG = tr("A graded quiz has at most {n} questions. Split the bank.").format(n=MAX_QUESTIONS)
REWORDED = tr(
    "{question} has been reworded, so the attempts that saw its old wording ({count}) keep their "
    "key. To give them the new key, put the wording back and grade again."
)
NO_LONGER_A_CHOICE = tr(
    "{question} no longer has the choice {answer!r}, which was accepted or struck out. Do that "
    "again for its new wording."
)
ADDED_LATE = tr("Left out, because some students began without them: {questions}.")
NEVER_CLOSES = tr("It has no closing time. Students see no key until you set one and it passes.")
PRACTISED = tr("This bank has been open for practice, so students may know its keys.")
BUILT_IN = tr("Whoever installs nearbayes has this bank's keys. For an exam, write your own bank.")


def quiz_name(bank: str) -> str:
    """Return the name under which a bank's scores are kept, apart from any assignment's."""
    return f"quiz-{bank}"


def possible_quizzes(library: Library) -> dict[str, Release]:
    """Return, by name, what each bank is before it is released."""
    return {quiz_name(id): _unreleased(bank) for id, bank in library.banks.items()}


def release_quiz(
    book: Gradebook, bank: str, by: str, section: str = "", **rules: Any
) -> list[Text]:
    """Release a bank as a graded quiz with these `rules`, or take in edits of its questions."""
    course, name = book.folder.course, quiz_name(bank)
    library = Library(course)
    found = find_bank(library, bank)
    draw_questions(library, found, gradable(found))  # it stops a broken bank
    with action(book, by, name) as moves:
        old = book.find_release(name) or _unreleased(found)
        if name in course.names or not old.bank:
            raise UserError(NAME_TAKEN.format(name=name))
        new, warnings = _with_questions(book, replace(old, visible=True), found)
        if not old.visible and bank in _practice(book):
            warnings.append(PRACTISED)
        new = with_rules(book, new, section, **rules)
        changes.save_release(book, new, by)
        warnings += follow_opening(book, new)
    if not (new.policy.closes or new.policy.sections):
        warnings.append(NEVER_CLOSES)
    if _is_built_in(found):
        warnings.append(BUILT_IN)
    done = (RELEASED if new.is_shown(now()) else READY).format(name=name, count=len(new.points))
    return [done, *policy_lines(book, new.policy), *warnings, *moves]


def open_for_practice(
    book: Gradebook, bank: str, by: str, opens: datetime | None = None
) -> list[Text]:
    """Let students test themselves with a bank, keys and all, from now or from when it `opens`."""
    if _is_built_in(find_bank(Library(book.folder.course), bank)) and opens:
        raise UserError(tr("A built-in bank is open for practice from the start."))
    with book.database.transaction():
        old = bank in _practice(book)
        changes.log_change(book, by, quiz_name(bank), "", "practice", old, opens or True)
        book.database.put("practice", bank=bank, opens=opens)
    quiz = book.find_release(quiz_name(bank))
    if quiz and quiz.bank and not keys_are_shown(book, quiz):
        return [tr("The answers are shown once the quiz has closed for everyone.")]
    if opens and opens > now():
        return [
            READY.format(name=bank),
            tr("Opens {time}.").format(time=show_time(opens, book.zone)),
        ]
    return [tr("Students can practise {bank} now, and see its keys.").format(bank=bank)]


def keep_banks_open(book: Gradebook) -> None:
    """In a class from format 2, which showed every bank, open those that the course has now."""
    if "*" in _practice(book):
        # While a bank cannot be read, all stay open.
        with suppress(UserError), book.database.transaction():
            for bank in Library(book.folder.course).banks:
                book.database.put("practice", bank=bank)
            book.database.remove("practice", bank="*")


def withheld_banks(book: Gradebook, library: Library) -> set[str]:
    """Return the banks that no student may see.

    A graded quiz's bank opens when it has closed for everyone. Any other is hidden until it is
    opened for practice, unless it is built in.
    """
    quizzes, practice = {quiz.bank: quiz for quiz in book.quizzes().values()}, _practice(book)

    def is_open(bank: Bank) -> bool:
        if bank.id in quizzes:
            return keys_are_shown(book, quizzes[bank.id])
        return _is_built_in(bank) or not practice.isdisjoint({bank.id, "*"})

    return {bank.id for bank in library.banks.values() if not is_open(bank)}


def regrade_quiz(
    book: Gradebook, name: str, students: Collection[str], by: str
) -> tuple[set[str], list[Text]]:
    """Mark these students' papers by the bank as it is now. Return whose changed, and warnings."""
    library = Library(book.folder.course)
    bank = find_bank(library, book.release(name).bank)
    release, warnings = _with_questions(book, book.release(name), bank)
    changes.save_release(book, release, by)
    changed, reworded = mark_again(book, library, bank, release, students)
    return changed, warnings + reworded


def mark_again(
    book: Gradebook, library: Library, bank: Bank, release: Release, students: Collection[str]
) -> tuple[set[str], list[Text]]:
    """Give these students' papers the bank's keys. Return whose changed, and warnings."""
    changed, reworded = set(), Counter[str]()
    for attempt in attempts.select(book.database, assignment=release.name):
        if attempt.learner in students:
            old = paper_of(book, attempt)
            new, kept = with_current_keys(library, bank, old, release.accepted)
            reworded.update(kept)
            if new != old:
                save_marked(book, attempt, new)
                changed.add(attempt.learner)
    return changed, [REWORDED.format(question=q, count=n) for q, n in reworded.items()]


def _unreleased(bank: Bank) -> Release:
    title = tr("Quiz: {title}").format(title=bank.title)
    return Release(
        quiz_name(bank.id), {}, policy=FIRST_POLICY, visible=False, bank=bank.id, title=title
    )


def _with_questions(book: Gradebook, release: Release, bank: Bank) -> tuple[Release, list[Text]]:
    """Return the release with a point for each question that everybody is asked, and warnings."""
    ids = list(gradable(bank))
    asked = set(ids)
    if asked != release.points.keys():
        for paper in every_paper(book, release.name):
            asked &= {question.id for question in paper.questions}
    if not asked:
        raise UserError(NOTHING_TO_MARK.format(bank=bank.id))
    if len(asked) > MAX_QUESTIONS:
        raise UserError(TOO_LONG)
    late = [id for id in ids if id not in asked]
    points = {id: 1.0 for id in ids if id in asked}
    release = replace(release, points=points, title=_unreleased(bank).title)
    warnings = [ADDED_LATE.format(questions=COMMA.join(late))] if late else []
    for question in (each for each in bank.questions if isinstance(each, MultipleQuestion)):
        lost = set(release.accepted.get(question.id, ())) - {c.text.en for c in question.choices}
        warnings += [
            NO_LONGER_A_CHOICE.format(question=question.id, answer=a) for a in sorted(lost)
        ]
    return release, warnings


def _practice(book: Gradebook) -> set[str]:
    sql = "SELECT bank FROM practice WHERE opens IS NULL OR opens <= ?"
    return {bank for (bank,) in book.database.run(sql, now())}


def _is_built_in(bank: Bank) -> bool:
    return Path(bank.file).parent.parent == _built_in_root()


@cache
def _built_in_root() -> Path:
    return Course().root
