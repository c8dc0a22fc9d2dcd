"""The list of lessons, and each lesson's page."""

from fastapi import APIRouter
from fastapi.responses import Response

from nearbayes.study.lessons.document import read_lesson
from nearbayes.web.request.context import CurrentContext
from nearbayes.web.request.markdown import lesson_html
from nearbayes.web.request.refusal import Refusal

router = APIRouter()


@router.get("/lessons")
def lessons(context: CurrentContext) -> Response:
    return context.page("lessons.html")


@router.get("/lessons/{name}")
def lesson(context: CurrentContext, name: str) -> Response:
    found = context.site.library.lessons.by_name
    if name not in found:
        raise Refusal(404)
    context.store.record_visit(f"lesson/{name}")
    document = read_lesson(found[name], context.language)
    body = lesson_html(document, name)
    return context.page("lesson.html", name=name, document=document, body=body)
