"""Where a learner stands, and what to do next."""

from copy import copy
from typing import Any

from fastapi import APIRouter
from fastapi.responses import Response

from nearbayes.learning.progress import progress
from nearbayes.store.learner import now
from nearbayes.web.context import CurrentContext, RequestContext, redirect

router = APIRouter()


@router.get("/")
def home(context: CurrentContext) -> Response:
    if context.is_instructor:
        return redirect(f"/class?{context.request.url.query}".rstrip("?"))
    return context.page("home.html", **_standing(context))


@router.get("/assignments")
def assignments(context: CurrentContext) -> Response:
    return context.page("assignments.html", **_standing(context))


def _standing(context: RequestContext) -> dict[str, Any]:
    names = context.site.venue.assignments(context.learner)
    course = copy(context.site.course)
    course.assignments = {name: course.assignments[name] for name in names}
    standing = progress(course, context.study.banks, context.store.history(), now())
    terms = context.site.venue.terms(context.learner, names)
    # In a class, the gradebook has the last word: it knows of penalties and of marks by hand.
    scores = {a.name: terms[a.name].report or a for a in standing.assignments}
    owners = {task.name: a.name for a in standing.assignments for task in a.tasks}
    return {"progress": standing, "terms": terms, "scores": scores, "owners": owners, "now": now()}
