"""Where a learner stands, and what to do next."""

from copy import copy
from typing import Any

from fastapi import APIRouter
from fastapi.responses import Response

from nearbayes.quiz.standing import progress
from nearbayes.store.learner import now
from nearbayes.web.visit import Visit, Visitor, redirect

router = APIRouter()


@router.get("/")
def home(visit: Visitor) -> Response:
    if visit.is_instructor:
        return redirect(f"/class?{visit.request.url.query}".rstrip("?"))
    return visit.page("home.html", **_standing(visit))


@router.get("/assignments")
def assignments(visit: Visitor) -> Response:
    return visit.page("assignments.html", **_standing(visit))


def _standing(visit: Visit) -> dict[str, Any]:
    names = visit.site.venue.assignments(visit.learner)
    course = copy(visit.site.course)
    course.assignments = {name: course.assignments[name] for name in names}
    standing = progress(course, visit.study.banks, visit.store.history(), now())
    terms = visit.site.venue.terms(visit.learner, names)
    # In a class, the gradebook has the last word: it knows of penalties and of marks by hand.
    scores = {a.name: terms[a.name].report or a for a in standing.assignments}
    owners = {task.name: a.name for a in standing.assignments for task in a.tasks}
    return {"progress": standing, "terms": terms, "scores": scores, "owners": owners, "now": now()}
