"""A personal link becomes a cookie."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from nearbayes.locale import tr
from nearbayes.web.auth import count_stranger
from nearbayes.web.context import CurrentContext, RequestContext, redirect
from nearbayes.web.refusal import Refusal

router = APIRouter()

DEAD_LINK = tr(
    "This link is incomplete, or has been replaced or revoked. Ask your instructor for a new one "
    "or, on your own computer, use the one that nearbayes serve printed last."
)


@router.get("/signin")
def open_link(context: CurrentContext, token: str = "") -> Response:
    learner, name = _holder(context, token)
    if context.person and context.learner != learner:
        # Or a classmate's page could switch you to their account, and receive your homework.
        return context.page("switch.html", token=token, name=name)
    return _sign_in(context, token)


@router.post("/signin")
def switch(context: CurrentContext, token: Annotated[str, Form()]) -> Response:
    _holder(context, token)
    return _sign_in(context, token)


@router.post("/signout")
def sign_out(context: CurrentContext) -> Response:
    response = redirect("/")
    context.set_cookie(response, context.site.cookie, "", seconds=0)
    response.headers["clear-site-data"] = '"storage"'  # the drafts, on a shared computer
    return response


def _holder(context: RequestContext, token: str) -> tuple[str, str]:
    if person := context.site.identify(token):
        return person
    count_stranger(context)
    raise Refusal(401, DEAD_LINK)


def _sign_in(context: RequestContext, token: str) -> Response:
    response = redirect("/")
    context.set_cookie(response, context.site.cookie, token)
    return response
