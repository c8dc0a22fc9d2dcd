"""A personal link becomes a cookie."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from nearbayes.text import Text
from nearbayes.web.gate import count_stranger
from nearbayes.web.refusal import Refusal
from nearbayes.web.visit import Visit, Visitor, redirect

router = APIRouter()

DEAD_LINK = Text(
    "This link is incomplete, or has been replaced or revoked. Ask your instructor for a new one "
    "or, on your own computer, use the one that nearbayes serve printed last.",
    "这个链接不完整，或已被替换、撤销。请向教师索取新链接；"
    "如果是在自己的电脑上，请使用 nearbayes serve 最近一次打印的链接。",
)


@router.get("/signin")
def open_link(visit: Visitor, token: str = "") -> Response:
    learner, name = _holder(visit, token)
    if visit.person and visit.learner != learner:
        # Or a classmate's page could switch you to their account, and receive your homework.
        return visit.page("switch.html", token=token, name=name)
    return _sign_in(visit, token)


@router.post("/signin")
def switch(visit: Visitor, token: Annotated[str, Form()]) -> Response:
    _holder(visit, token)
    return _sign_in(visit, token)


@router.post("/signout")
def sign_out(visit: Visitor) -> Response:
    response = redirect("/")
    visit.set_cookie(response, visit.site.cookie, "", seconds=0)
    response.headers["clear-site-data"] = '"storage"'  # the drafts, on a shared computer
    return response


def _holder(visit: Visit, token: str) -> tuple[str, str]:
    if person := visit.site.identify(token):
        return person
    count_stranger(visit)
    raise Refusal(401, DEAD_LINK)


def _sign_in(visit: Visit, token: str) -> Response:
    response = redirect("/")
    visit.set_cookie(response, visit.site.cookie, token)
    return response
