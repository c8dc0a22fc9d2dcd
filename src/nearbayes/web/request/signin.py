"""Signing in and out. A personal link starts a session, and the cookie names only that session."""

from fastapi import APIRouter
from fastapi.responses import Response

from nearbayes.store import logins
from nearbayes.web.request.auth import DEAD_LINK, count_stranger
from nearbayes.web.request.context import CurrentContext, RequestContext
from nearbayes.web.request.forms import Field, redirect
from nearbayes.web.request.refusal import Refusal
from nearbayes.web.site_mode import Viewer

router = APIRouter()


@router.get("/signin")
def open_link(context: CurrentContext, token: str = "") -> Response:
    holder = _holder(context, token)
    if not context.viewer:
        return _sign_in(context, token)
    if context.learner != holder.id:
        # Or a classmate's page could switch you to their account, and receive your homework.
        return context.page("switch.html", token=token, name=holder.name)
    return redirect("/")


@router.post("/signin")
def switch(context: CurrentContext, token: Field) -> Response:
    _holder(context, token)
    _end_session(context)
    return _sign_in(context, token)


@router.post("/signout")
def sign_out(context: CurrentContext) -> Response:
    _end_session(context)
    response = redirect("/")
    context.set_cookie(response, context.site.cookie, "", seconds=0)
    response.headers["clear-site-data"] = '"storage"'  # the drafts, on a shared computer
    return response


def _holder(context: RequestContext, token: str) -> Viewer:
    if viewer := context.site.holder(context.database, logins.digest(token)):
        return viewer
    count_stranger(context)
    raise Refusal(401, DEAD_LINK)


def _sign_in(context: RequestContext, token: str) -> Response:
    response, session = redirect("/"), logins.start_session(context.database, logins.digest(token))
    seconds = int(logins.SESSION_LENGTH.total_seconds())
    context.set_cookie(response, context.site.cookie, session, seconds)
    return response


def _end_session(context: RequestContext) -> None:
    logins.end_session(context.database, context.session)
    context.site.new_links.pop(context.session, None)
