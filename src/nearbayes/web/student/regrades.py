"""A student's regrade requests for one assignment or graded quiz, and the form to make one."""

from urllib.parse import quote

from fastapi import APIRouter
from fastapi.responses import Response

from nearbayes.classroom import regrade_requests
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.papers import hand_in_closed
from nearbayes.locale import tr
from nearbayes.store.database import StoreError
from nearbayes.store.records import now
from nearbayes.text import Text, UserError
from nearbayes.web.request.context import CurrentContext, RequestContext
from nearbayes.web.request.forms import Field, redirect
from nearbayes.web.request.refusal import Refusal
from nearbayes.web.staff.shared import class_mode

router = APIRouter(prefix="/regrades/{name}")


@router.get("")
def show(context: CurrentContext, name: str) -> Response:
    return _page(context, name)


@router.post("")
def ask(context: CurrentContext, name: str, task: Field = "", reason: Field = "") -> Response:
    book = _gradebook(context, name)
    try:
        regrade_requests.ask(book, name, context.learner, task, reason, context.received)
    except StoreError:  # its text may name a path
        raise
    except UserError as error:
        return _page(context, name, error.text)
    return redirect(f"/regrades/{quote(name)}")


def _gradebook(context: RequestContext, name: str) -> Gradebook:
    if context.is_staff:
        raise Refusal(403, tr("Only students ask for a regrade."))
    book = class_mode(context).gradebook(context.database)
    if not (name in book.release_names() and book.release(name).is_shown(now())):
        raise Refusal(404)
    hand_in_closed(book, context.learner)
    return book


def _page(context: RequestContext, name: str, problem: Text | None = None) -> Response:
    book = _gradebook(context, name)
    result = book.result(name, context.learner)
    is_open = regrade_requests.takes_requests(book, result)
    return context.page(
        "regrades.html",
        400 if problem else 200,
        book=book,
        release=book.release(name),
        is_open=is_open,
        tasks=[task for task in result.tasks if is_open and task.score is not None],
        requests=regrade_requests.requests(book, name, context.learner),
        problem=problem,
        max_length=regrade_requests.MAX_CHARACTERS,
    )
