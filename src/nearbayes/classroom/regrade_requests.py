"""A student asks about one task's score, and staff answer with a mark or a reply."""

from datetime import datetime

from msgspec.structs import replace

from nearbayes.classroom import marks
from nearbayes.classroom.actions import marking
from nearbayes.classroom.changes import log_change
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.papers import keys_are_shown
from nearbayes.locale import tr
from nearbayes.scoring import Result, TaskGrade, answers_in, scorer_of
from nearbayes.scoring.policy import feedback_shown
from nearbayes.store.records import Attempt, RegradeRequest, now
from nearbayes.text import Text, UserError

MAX_CHARACTERS = 2000
MAX_FOR_A_TASK = 3

TOO_LONG = tr("That has {length} characters, and may have {most}.")
NOT_NOW = tr("You can ask about a task once you can see its score and its feedback.")
WAITING = tr("Your earlier request about {task} has not been answered yet.")
ENOUGH = tr("You have asked about {task} {count} times. Speak to your instructor.")
ANSWERED = tr("Request {id} has been answered already, by {by}.")
OTHER_WORK = tr(
    "The answer to {task} has changed since the student asked. Mark it on the student's page, and "
    "then reply here with no score."
)


def requests(
    book: Gradebook, name: str | None = None, student: str | None = None
) -> list[RegradeRequest]:
    """Return the requests of the students in the class, the oldest first."""
    found = book.database.records(RegradeRequest, "requests", assignment=name, learner=student)
    people, names = book.people(among={each.learner for each in found}), book.release_names()
    kept = (each for each in found if each.learner in people and each.assignment in names)
    return sorted(kept, key=lambda each: each.id)


def takes_requests(book: Gradebook, result: Result) -> bool:
    """Whether the student sees all of the marking now, so that a request and its reply may too."""
    release = book.release(result.assignment)
    if not release.is_shown(now()) or feedback_shown(result.policy, now()) != "full":
        return False
    return not release.bank or keys_are_shown(book, release)


def ask(book: Gradebook, name: str, student: str, task: str, reason: str, at: datetime) -> None:
    """Add a request about a task of the work that counts. The same one again changes nothing."""
    if not (reason := _checked(reason)):
        raise UserError(tr("Say why you think that the score is wrong."))
    with book.database.transaction():
        result = book.result(name, student)
        grade = next((grade for grade in result.tasks if grade.name == task), None)
        if not (grade and grade.score is not None and takes_requests(book, result)):
            raise UserError(NOT_NOW)
        earlier = [each for each in requests(book, name, student) if each.task == task]
        if earlier and not earlier[-1].answered:
            if earlier[-1].reason == reason:
                return
            raise UserError(WAITING.format(task=task))
        if len(earlier) >= MAX_FOR_A_TASK:
            raise UserError(ENOUGH.format(task=task, count=len(earlier)))
        request = RegradeRequest(
            id=book.database.add("requests", assignment=name, learner=student, value=""),
            learner=student,
            assignment=name,
            task=task,
            attempt=result.attempt.id if result.attempt else None,
            answer=_answer(result, result.attempt, task),
            score=grade.score,
            reason=reason,
            at=at,
        )
        _save(book, request)


def answer(book: Gradebook, number: int, by: str, score: float | None, reply: str) -> list[Text]:
    """Close a request with a reply, or with a mark for the work that was asked about, or both."""
    if not (reply := _checked(reply)) and score is None:
        raise UserError(tr("Give a score, a reply or both."))
    with book.database.transaction():
        request, lines = find_request(book, number), []
        if request.answered:
            raise UserError(ANSWERED.format(id=number, by=request.by))
        name, student, task = request.assignment, request.learner, request.task
        result, attempt, grade = work_asked_about(book, request)
        # The same score again makes no mark, which would hold it against a corrected key or test.
        if score is not None and score != (grade and grade.score):
            if _answer(result, attempt, task) != request.answer:
                raise UserError(OTHER_WORK.format(task=task))
            named = None if grade and grade.by_hand else attempt
            lines = marking.mark(book, name, student, by, {task: _edit_to(score, grade)}, named)
        _, _, grade = work_asked_about(book, request)
        new_score = grade.score if grade else None
        _save(book, replace(request, answered=now(), by=by, reply=reply, new_score=new_score))
        log_change(book, by, name, student, f"{task} reply", None, reply or "–")
    return [tr("Request {id} is answered.").format(id=number), *lines]


def find_request(book: Gradebook, number: int) -> RegradeRequest:
    if not (found := next((each for each in requests(book) if each.id == number), None)):
        raise UserError(tr("There is no request {id}.").format(id=number))
    return found


def work_asked_about(
    book: Gradebook, request: RegradeRequest
) -> tuple[Result, Attempt | None, TaskGrade | None]:
    """Return the student's result, and the attempt and the task in question as they are now."""
    result = book.result(request.assignment, request.learner)
    attempt = next((a for a in result.attempts if a.id == request.attempt), result.attempt)
    grades = scorer_of(result).grades(attempt)
    return result, attempt, next((grade for grade in grades if grade.name == request.task), None)


def _edit_to(score: float, grade: TaskGrade | None) -> marks.Edit:
    """Return the edit that brings a task to this score, and keeps its bonus and rubric items."""
    bonus, items = (min(grade.bonus, max(score, 0)), grade.items) if grade else (0, ())
    rest = round(score - bonus - sum(item.points for item in items), 9)
    return marks.Edit(rest, [item.id for item in items], bonus)


def _answer(result: Result, attempt: Attempt | None, task: str) -> str | None:
    """Return a digest of the written answer that counts, or else of the attempt's code or reply."""
    return result.answers[task].digest if task in result.answers else answers_in(attempt).get(task)


def _checked(text: str) -> str:
    marks.require_unicode(text := text.strip())
    if len(text) > MAX_CHARACTERS:
        raise UserError(TOO_LONG.format(length=len(text), most=MAX_CHARACTERS))
    return text


def _save(book: Gradebook, request: RegradeRequest) -> None:
    key = {"assignment": request.assignment, "learner": request.learner}
    book.database.put("requests", id=request.id, **key, value=request)
