"""Keeps the papers of graded quizzes: from the first draw, through each reply, to an attempt.

A paper in progress is a row of the `state` table. While it has replies that have not been handed
in, a small second row says so, and lets them be found quickly when the quiz closes.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from nearbayes.classroom.gradebook import Gradebook, person_of
from nearbayes.learning.policy import is_closed, own_policy
from nearbayes.learning.quiz.bank import Bank
from nearbayes.learning.quiz.library import Library
from nearbayes.learning.quiz.paper import Paper, draw_questions, paper_report, with_current_keys
from nearbayes.locale import tr
from nearbayes.store import attempts
from nearbayes.store.records import Attempt, Release, User, now
from nearbayes.text import COMMA, UserError

FILE = "paper.json"
MAX_REPLY = 200  # characters

NO_BANK = tr("The course has no bank {bank!r}. Choose one of: {known}.")
CLOSED = tr("The quiz has closed. The replies that were saved before then have been handed in.")
HANDED_IN = tr("This attempt has already been handed in. Reload the page.")
BROKEN = tr(
    "The quiz cannot be drawn. You have lost no attempt. Ask your instructor to release it again."
)


class _Unsent(Struct, frozen=True):
    assignment: str
    learner: str


def find_bank(library: Library, bank: str) -> Bank:
    if bank not in library.banks:
        raise UserError(NO_BANK.format(bank=bank, known=COMMA.join(library.banks or "–")))
    return library.banks[bank]


def open_paper(book: Gradebook, name: str, student: str) -> Paper | None:
    """Return the paper that the student has begun and not submitted."""
    return book.database.record(Paper, "state", key=f"paper/{name}/{student}")


def paper_of(book: Gradebook, attempt: Attempt) -> Paper:
    return msgspec.json.decode(attempts.files(book.database, attempt)[FILE], type=Paper)


def every_paper(book: Gradebook, name: str) -> Iterator[Paper]:
    yield from (paper_of(book, a) for a in attempts.select(book.database, assignment=name))
    for (value,) in book.database.run(
        "SELECT value FROM state WHERE key GLOB ?", f"paper/{name}/*"
    ):
        yield msgspec.json.decode(value, type=Paper)


def begin(book: Gradebook, library: Library, name: str, student: str) -> None:
    """Draw the student's next paper, unless they have one open."""
    release = book.release(name)
    try:
        bank = find_bank(library, release.bank)
        questions = draw_questions(library, bank, release.points)
    except (UserError, KeyError) as error:  # the cause may quote a key
        raise UserError(BROKEN) from error
    with book.database.transaction():
        result = book.result(name, student)
        if is_closed(result.policy, now()):
            raise UserError(tr("The quiz has closed."))
        if not open_paper(book, name, student):
            if result.attempts_left == 0:
                raise UserError(tr("You have no attempts left."))
            paper = Paper(len(result.attempts) + 1, questions)
            book.database.put("state", key=f"paper/{name}/{student}", value=paper)


def save_replies(
    book: Gradebook, name: str, student: str, number: int, changed: Mapping[str, str]
) -> Paper:
    """Change some replies on the open paper, and return it. An empty one is taken back."""
    with book.database.transaction():
        paper, at = open_paper(book, name, student), now()
        if is_closed(book.result(name, student).policy, at):
            raise UserError(CLOSED)
        if not paper or paper.number != number:
            raise UserError(HANDED_IN)
        every = {**paper.replies, **changed}
        replies = {q.id: every[q.id][:MAX_REPLY] for q in paper.questions if every.get(q.id)}
        if replies != paper.replies:
            paper = replace(paper, replies=replies, saved=at)
            book.database.put("state", key=f"paper/{name}/{student}", value=paper)
            book.database.put("state", key=f"unsent/{name}/{student}", value=_Unsent(name, student))
    return paper


def submit(book: Gradebook, library: Library, name: str, student: str, paper: Paper) -> None:
    """Hand in the open paper for good. Call it in the transaction that read the paper."""
    _hand_in(book, library, book.release(name), student, paper)
    book.database.remove("state", key=f"paper/{name}/{student}")


def hand_in_closed(book: Gradebook, only: str | None = None) -> dict[str, set[str]]:
    """Hand in the replies that were left when a quiz closed, and return whose, by quiz.

    It looks at everyone's papers, or `only` at one student's. Such a paper stays open, so that a
    student who is then given more time goes on with it.
    """
    database, done = book.database, defaultdict(set)
    if not any(_left_at_closing(book, only)):
        return {}
    library = Library(book.folder.course)
    with database.transaction():
        for release, student in list(_left_at_closing(book, only)):
            paper = open_paper(book, release.name, student)
            assert paper
            if paper.replies or paper.attempt:
                paper = _hand_in(book, library, release, student, paper)
                database.put("state", key=f"paper/{release.name}/{student}", value=paper)
                done[release.name].add(student)
            database.remove("state", key=f"unsent/{release.name}/{student}")
    return done


def save_marked(book: Gradebook, attempt: Attempt, paper: Paper) -> None:
    """Keep the paper, with the keys that it now has, as the attempt's file and report."""
    attempts.set_files(book.database, attempt, {FILE: msgspec.json.encode(paper)})
    report = paper_report(attempt.learner, attempt.assignment, paper)
    attempts.save_report(book.database, attempt, report, "", "quiz")


def _hand_in(
    book: Gradebook, library: Library, release: Release, student: str, paper: Paper
) -> Paper:
    """Make the paper an attempt, which is dated by the last change of a reply."""
    database, name = book.database, release.name
    with suppress(UserError):  # a bank that is being edited must not stop a hand-in
        paper, _ = with_current_keys(library, find_bank(library, release.bank), paper)
    if paper.attempt:
        (earlier,) = attempts.select(database, id=paper.attempt)
        attempt = attempts.update(database, earlier, at=paper.saved, times=(paper.saved,))
    else:
        attempt = attempts.insert(database, student, name, {}, paper.saved, "site")
    paper = replace(paper, attempt=attempt.id)
    save_marked(book, attempt, paper)
    database.remove("state", key=f"unsent/{name}/{student}")
    return paper


def _left_at_closing(book: Gradebook, only: str | None) -> Iterator[tuple[Release, str]]:
    if only is None:
        rows = book.database.run("SELECT value FROM state WHERE key GLOB 'unsent/*'")
        found = [msgspec.json.decode(value, type=_Unsent) for (value,) in rows]
    else:
        keys = [f"unsent/{name}/{only}" for name in book.quizzes()]
        found = book.database.records(_Unsent, "state", key=keys)
    students = defaultdict(list)
    for unsent in found:
        students[unsent.assignment].append(unsent.learner)
    for name, ids in students.items():
        release = book.release(name)
        sections = ("", *release.policy.sections)
        if any(is_closed(own_policy(release.policy, s, None, book.zone), now()) for s in sections):
            people = map(person_of, book.database.records(User, "users", learner=ids))
            for student, policy in book.policies(release, people).items():
                if is_closed(policy, now()):
                    yield release, student
