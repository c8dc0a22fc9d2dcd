"""Keeps the papers of graded quizzes: from the first draw, through each reply, to an attempt.

A paper in progress is `open`, or `unsent` while it has replies that are in no attempt, or
`finished` once its keys or verdicts have been shown. A reply counts by the time at which it
arrived. So one that was still on its way when its paper was handed in makes it `unsent` again.
A timed paper is `unsent` from the start, so that it uses an attempt even if it stays blank.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Literal

import msgspec
from msgspec.structs import replace

from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.moves import logging_moves
from nearbayes.locale import tr
from nearbayes.scoring.policy import closing_time, is_closed, own_policy
from nearbayes.store import attempts
from nearbayes.store.records import Attempt, Extension, Policy, Release, now
from nearbayes.study.quiz.bank import Bank
from nearbayes.study.quiz.library import Library
from nearbayes.study.quiz.paper import Paper, draw_questions, paper_report, with_current_keys
from nearbayes.text import COMMA, Text, UserError

FILE = "paper.json"
BY = "nearbayes"  # in the audit trail
MAX_REPLY = 200  # characters

State = Literal["open", "unsent", "finished"]

NO_BANK = tr("The course has no bank {bank!r}. Choose one of: {known}.")
CLOSED = tr("The quiz has closed. The replies that were saved before then have been handed in.")
HANDED_IN = tr("This attempt has already been handed in, or its time is up. Reload the page.")
BEGUN = tr(
    "These students have begun already: {students}. They keep their papers, and any minutes run "
    "again from the opening."
)
BROKEN = tr(
    "The quiz cannot be drawn. You have lost no attempt. Ask your instructor to release it again."
)


def find_bank(library: Library, bank: str) -> Bank:
    if bank not in library.banks:
        raise UserError(NO_BANK.format(bank=bank, known=COMMA.join(library.banks or "–")))
    return library.banks[bank]


def open_paper(
    book: Gradebook, name: str, student: str, policy: Policy, at: datetime
) -> Paper | None:
    """Return the paper that the student has begun, if their `policy` lets it take a reply now."""
    paper = book.database.record(Paper, "papers", assignment=name, learner=student)
    ends = (paper.ends, closing_time(policy, paper.began)) if paper else ()
    return None if any(end and at > end for end in ends) else paper


def paper_of(book: Gradebook, attempt: Attempt) -> Paper:
    return msgspec.json.decode(attempts.files(book.database, attempt)[FILE], type=Paper)


def every_paper(book: Gradebook, name: str) -> Iterator[Paper]:
    yield from (paper_of(book, a) for a in attempts.select(book.database, assignment=name))
    yield from book.database.records(Paper, "papers", assignment=name, state=["open", "unsent"])


def begin(book: Gradebook, library: Library, name: str, student: str, at: datetime) -> None:
    """Draw the student's next paper, unless they have one open."""
    release = book.release(name)
    try:
        bank = find_bank(library, release.bank)
        questions = draw_questions(library, bank, release.points)
    except (UserError, KeyError) as error:  # the cause may quote a key
        raise UserError(BROKEN) from error
    with book.database.transaction():
        hand_in_closed(book, student, library)
        result = book.result(name, student)
        if is_closed(result.policy, at):
            raise UserError(tr("The quiz has closed."))
        if not open_paper(book, name, student, result.policy, at):
            if result.attempts_left == 0:
                raise UserError(tr("You have no attempts left."))
            # The time runs from now, so that a busy server takes none of it.
            paper = Paper(len(result.attempts) + 1, questions, saved=at, began=now())
            _save(book, name, student, paper, "unsent" if result.policy.minutes else "open")


def save_replies(
    book: Gradebook,
    release: Release,
    student: str,
    number: str,
    edits: Mapping[str, tuple[str, str]],
    at: datetime,
) -> tuple[Paper, Policy]:
    """Change the open paper with this `number` by replies that arrived `at` this time.

    `edits` has, by question, the reply that the student saw and the one that they made of it.
    Returns the paper, and the student's own policy.
    """
    with book.database.transaction():
        policy = book.policies(release, [book.student(student)])[student]
        paper = open_paper(book, release.name, student, policy, at)
        if is_closed(policy, at):
            raise UserError(CLOSED)
        if not paper or str(paper.number) != number:
            raise UserError(HANDED_IN)
        replies = {}
        for asked in paper.questions:
            reply = paper.replies.get(asked.id, "")
            seen, made = edits.get(asked.id, ("", ""))
            if made != seen:
                reply = _with_ticks(reply, seen, made) if asked.kind == "multiple" else made
            if reply:
                replies[asked.id] = reply[:MAX_REPLY]
        if replies != paper.replies:
            paper = replace(paper, replies=replies, saved=max(at, paper.saved or at))
            _save(book, release.name, student, paper, "unsent")
    return paper, policy


def submit(book: Gradebook, library: Library, release: Release, student: str, paper: Paper) -> None:
    """Hand in the open paper for good. Call it in the transaction that read the paper."""
    with logging_moves(book, student, release.name, [student]):
        _hand_in(book, library, release, student, paper)
    book.database.remove("papers", assignment=release.name, learner=student)


def hand_in_closed(
    book: Gradebook, only: str | None = None, library: Library | None = None
) -> list[Text]:
    """Hand in the replies that were left when papers closed, for everyone or `only` one student.

    A student who is then given more time goes on with their paper, unless that is `finished`.
    Returns whose score moved.
    """
    if not (students := {student for _, student, _, _ in _left_at_closing(book, only)}):
        return []
    library = library or Library(book.folder.course)
    with logging_moves(book, BY, None, students) as moves:
        for release, student, state, ends in list(_left_at_closing(book, only)):
            if student not in students:
                continue
            paper = book.database.record(Paper, "papers", assignment=release.name, learner=student)
            assert paper
            if state == "unsent" and (paper.replies or paper.attempt or release.policy.minutes):
                paper = _hand_in(book, library, release, student, paper)
            paper = replace(paper, ends=paper.ends or ends)
            _save(book, release.name, student, paper, "finished" if paper.ends else "open")
    return moves


def follow_opening(book: Gradebook, release: Release) -> list[Text]:
    """Begin the running papers again at the opening, if that has been put off or moved since."""
    name, at, moved = release.name, now(), []
    opens = max(at, release.policy.opens or at)
    sql = "SELECT learner, state FROM papers WHERE assignment = ? AND state != 'finished'"
    states = dict(book.database.run(sql, name))
    for student, policy in book.policies(release, book.people(among=states).values()).items():
        paper = open_paper(book, name, student, policy, at)
        if paper and paper.began and paper.began != opens and max(paper.began, opens) > at:
            _save(book, name, student, replace(paper, began=opens), states[student])
            moved.append(student)
    return [BEGUN.format(students=COMMA.join(sorted(moved)))] if moved else []


def keys_are_shown(book: Gradebook, release: Release) -> bool:
    """Whether this is a graded quiz that has closed for everyone."""
    policy, at = release.policy, now()
    if not release.bank or not (policy.sections or is_closed(policy, at)):
        return False
    extensions = book.database.records(Extension, "extensions", assignment=release.name)
    people = book.people(among=None if policy.sections else [e.learner for e in extensions])
    return all(is_closed(own, at) for own in book.policies(release, people.values()).values())


def save_marked(book: Gradebook, attempt: Attempt, paper: Paper) -> None:
    """Keep the paper, with the keys that it now has, as the attempt's file and report."""
    attempts.set_files(book.database, attempt, {FILE: msgspec.json.encode(paper)})
    report = paper_report(attempt.learner, attempt.assignment, paper)
    attempts.save_report(book.database, attempt, report, "", "quiz")


def _save(book: Gradebook, name: str, student: str, paper: Paper, state: State) -> None:
    book.database.put("papers", assignment=name, learner=student, state=state, value=paper)


def _with_ticks(stored: str, seen: str, made: str) -> str:
    """Tick and untick only what the student did, so that another tab's ticks stay."""
    ticks, before, after = (set(reply.split(",")) - {""} for reply in (stored, seen, made))
    return ",".join(sorted((ticks - (before - after)) | (after - before)))


def _hand_in(
    book: Gradebook, library: Library, release: Release, student: str, paper: Paper
) -> Paper:
    """Make the paper an attempt, which is dated by the last change of a reply."""
    database = book.database
    with suppress(UserError):  # a bank that is being edited must not stop a hand-in
        bank = find_bank(library, release.bank)
        paper, _ = with_current_keys(library, bank, paper, release.accepted)
    if paper.attempt:
        (earlier,) = attempts.select(database, id=paper.attempt)
        attempt = attempts.update(database, earlier, at=paper.saved, times=(paper.saved,))
    else:
        attempt = attempts.insert(database, student, release.name, {}, paper.saved, "site")
    paper = replace(paper, attempt=attempt.id)
    save_marked(book, attempt, paper)
    return paper


def _left_at_closing(
    book: Gradebook, only: str | None
) -> Iterator[tuple[Release, str, State, datetime | None]]:
    """Yield each paper to hand in or to finish, with its closing time if it is to be finished."""
    for release in book.quizzes().values():
        usual = (own_policy(release.policy, s, None, book.zone) for s in release.policy.sections)
        is_timed = bool(release.policy.minutes)
        if not (is_timed or any(is_closed(policy, now()) for policy in (release.policy, *usual))):
            continue
        sql = (
            "SELECT learner, state, CASE WHEN ? THEN json_extract(value, '$.began') END FROM papers"
            " WHERE assignment = ? AND state != 'finished'" + " AND learner = ?" * bool(only)
        )
        rows = book.database.run(sql, is_timed, release.name, *filter(None, [only]))
        is_over = rows and (release.policy.feedback == "full" or keys_are_shown(book, release))
        among = [student for student, _, _ in rows]
        people = book.people(among=among) | book.people(dropped=True, among=among)
        policies = book.policies(release, people.values())
        for student, state, began in rows:
            ends = closing_time(policies[student], began and datetime.fromisoformat(began))
            if ends and now() > ends and (is_over or state == "unsent"):
                yield release, student, state, ends if is_over else None
