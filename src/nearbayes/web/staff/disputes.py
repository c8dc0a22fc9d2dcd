"""The queue of regrade requests, and the page on which a graded quiz's keys are widened."""

from fastapi import APIRouter
from fastapi.responses import Response

from nearbayes.classroom import keys, marks, regrade_requests
from nearbayes.classroom.mark_sheet import parse_points
from nearbayes.text import UserError
from nearbayes.web.request.context import CurrentContext
from nearbayes.web.request.forms import Field, Flag
from nearbayes.web.staff.shared import StaffGradebook, address, author, done, released
from nearbayes.web.staff.teaching import OTHER_MARK

router = APIRouter(prefix="/class")

REQUESTS_SHOWN = 50


@router.get("/requests")
def queue(context: CurrentContext, book: StaffGradebook) -> Response:
    every = regrade_requests.requests(book)
    waiting = [each for each in every if not each.answered]
    answered = sorted((each for each in every if each.answered), key=lambda r: r.answered or r.at)
    return context.page(
        "requests.html",
        book=book,
        count=len(waiting),
        waiting=[
            (r, *regrade_requests.work_asked_about(book, r)) for r in waiting[:REQUESTS_SHOWN]
        ],
        answered=answered[::-1][:REQUESTS_SHOWN],
        version=marks.version,
    )


@router.post("/requests/{number}")
def reply(
    context: CurrentContext,
    book: StaffGradebook,
    number: int,
    score: Field = "",
    comment: Field = "",
    seen: Field = "",
) -> Response:
    with book.database.transaction():
        request = regrade_requests.find_request(book, number)
        result, attempt, _ = regrade_requests.work_asked_about(book, request)
        is_stale = not request.answered and seen != marks.version(result, request.task, attempt)
        if score.strip() and is_stale:
            raise UserError(OTHER_MARK.format(task=request.task))
        lines = regrade_requests.answer(book, number, author(context), parse_points(score), comment)
    return done(context, "/class/requests", *lines)


@router.get("/keys/{name}")
def questions(context: CurrentContext, book: StaffGradebook, name: str) -> Response:
    tallies = keys.tallies(book, context.library, released(book, name))
    return context.page("keys.html", book=book, name=name, tallies=tallies)


@router.post("/keys/{name}")
def accept(
    context: CurrentContext,
    book: StaffGradebook,
    name: str,
    question: Field = "",
    answer: Field = "",
    undo: Flag = False,
) -> Response:
    lines = keys.accept_answer(book, released(book, name), question, answer, author(context), undo)
    return done(context, address("keys", name), *lines)
