"""A learner's progress, and what to do next."""

from typing import Any

from fastapi import APIRouter
from fastapi.responses import Response

from nearbayes.store.records import now
from nearbayes.web.request.context import CurrentContext, RequestContext
from nearbayes.web.request.forms import redirect

router = APIRouter()


@router.get("/")
def home(context: CurrentContext) -> Response:
    if context.is_staff:
        return redirect(f"/class?{context.request.url.query}".rstrip("?"))
    assert context.viewer
    shown = {*context.results, *(release.name for release, _ in context.graded_quizzes.values())}
    own = context.site.mode.regrade_requests(context.database, context.viewer)
    requests = [request for request in own if request.assignment in shown]
    return context.page("home.html", requests=requests, **_values(context))


@router.get("/assignments")
def assignments(context: CurrentContext) -> Response:
    return context.page("assignments.html", **_values(context))


def _values(context: RequestContext) -> dict[str, Any]:
    progress = context.progress
    owners = {task.name: a.name for a in progress.assignments for task in a.tasks}
    return {"progress": progress, "results": context.results, "owners": owners, "now": now()}
