"""Releases a bank as a graded quiz, regrades it, and says when students may see its keys."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

from msgspec.structs import replace

from nearbayes.classroom import changes
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.papers import every_paper, find_bank, paper_of, save_marked
from nearbayes.course import Course
from nearbayes.learning.policy import is_closed, own_policy
from nearbayes.learning.quiz.bank import Bank
from nearbayes.learning.quiz.library import Library
from nearbayes.learning.quiz.paper import draw_questions, gradable, with_current_keys
from nearbayes.locale import tr
from nearbayes.store import attempts
from nearbayes.store.records import Extension, Policy, Release, now
from nearbayes.text import COMMA, Text, UserError

MAX_QUESTIONS = 200  # a form has at most 1,000 fields
FIRST_POLICY = Policy(attempts=1, feedback="score")

NAME_TAKEN = tr("An assignment and a graded quiz cannot both be called {name}. Rename one.")
NOTHING_TO_MARK = tr("The bank {bank!r} has no question that can be marked automatically.")
TOO_LONG = tr("A graded quiz has at most {n} questions. Split the bank.").format(n=MAX_QUESTIONS)
REWORDED = tr(
    "{question} has been reworded, so the attempts that saw its old wording ({count}) keep their "
    "key. To give them the new key, put the wording back and grade again."
)
ADDED_LATE = tr("Left out, because some students began without them: {questions}.")
NEVER_CLOSES = tr("It has no closing time. Students see no key until you set one and it passes.")
BUILT_IN = tr("Whoever installs nearbayes has this bank's keys. For an exam, write your own bank.")


def quiz_name(bank: str) -> str:
    """Return the name under which a bank's scores are kept, apart from any assignment's."""
    return f"quiz-{bank}"


def possible_quizzes(library: Library) -> dict[str, Release]:
    """Return, by name, what each bank with gradable questions is before it is released."""
    return {
        quiz_name(id): _unreleased(bank) for id, bank in library.banks.items() if gradable(bank)
    }


def release_quiz(
    book: Gradebook, bank: str, by: str, section: str = "", **rules: Any
) -> list[Text]:
    """Release a bank as a graded quiz or change its `rules`, and return any warnings."""
    course, name = book.folder.course, quiz_name(bank)
    library = Library(course)
    found = find_bank(library, bank)
    draw_questions(library, found, gradable(found))  # it stops a broken bank
    with book.database.transaction():
        old = book.find_release(name) or _unreleased(found)
        if name in course.names or not old.bank:
            raise UserError(NAME_TAKEN.format(name=name))
        new, warnings = _with_questions(book, replace(old, visible=True), found)
        new = changes.with_policy(book, new, section, **rules)
        changes.save_release(book, new, by)
    if not (new.policy.closes or new.policy.returned or new.policy.sections):
        warnings.append(NEVER_CLOSES)
    if course.root == Course().root:
        warnings.append(BUILT_IN)
    return warnings


def regrade_quiz(
    book: Gradebook, name: str, students: Collection[str]
) -> tuple[set[str], list[Text]]:
    """Mark these students' papers by the bank as it is now. Return whose changed, and warnings."""
    library, changed, reworded = Library(book.folder.course), set(), Counter[str]()
    bank = find_bank(library, book.release(name).bank)
    with book.database.transaction():
        release, warnings = _with_questions(book, book.release(name), bank)
        changes.save_release(book, release, "regrade")
    for attempt in attempts.select(book.database, assignment=name):
        if attempt.learner in students:
            with book.database.transaction():
                old = paper_of(book, attempt)
                new, kept = with_current_keys(library, bank, old)
                reworded.update(kept)
                if new != old:
                    save_marked(book, attempt, new)
                    changed.add(attempt.learner)
    return changed, warnings + [REWORDED.format(question=q, count=n) for q, n in reworded.items()]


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
    return release, [ADDED_LATE.format(questions=COMMA.join(late))] if late else []


def withheld_banks(book: Gradebook) -> set[str]:
    """Return the banks whose keys no student may see, because their quiz is open to someone."""
    return {
        release.bank
        for release in book.quizzes().values()
        if not all(is_closed(policy, now()) for policy in _own_policies(book, release))
    }


def _own_policies(book: Gradebook, release: Release) -> Iterable[Policy]:
    """Yield each student's policy. Without sections, the class's own comes first."""
    if not release.policy.sections:
        yield own_policy(release.policy, "", None, book.zone)
    extended = book.database.record(Extension, "extensions", assignment=release.name)
    if extended or release.policy.sections:
        yield from book.policies(release, book.people().values()).values()
