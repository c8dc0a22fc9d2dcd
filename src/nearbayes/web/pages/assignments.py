"""An assignment's page: its tasks, the editor, submitting, hints and attempts."""

import ast
from functools import cache
from typing import Annotated, Any, Literal

from anyio import to_thread
from fastapi import APIRouter, Form, Query, UploadFile
from fastapi.responses import Response

from nearbayes.course import Assignment, Course
from nearbayes.course.handout import notebook_source, stub_source, task_docs
from nearbayes.files.text import decode
from nearbayes.locale import tr
from nearbayes.store import inbox
from nearbayes.store.learner import now
from nearbayes.submission.notebook import read_cells
from nearbayes.submission.reader import parse_submission, source_suffix
from nearbayes.text import Language, Text
from nearbayes.web.auth import MAX_FILE_BYTES, TOO_LARGE
from nearbayes.web.context import CurrentContext, RequestContext, redirect
from nearbayes.web.refusal import Refusal

router = APIRouter(prefix="/assignments/{name}")

MAX_WAITING = 3
ATTEMPTS_SHOWN = 20
EVERY_ATTEMPT = -1
GLANCE_BYTES = 4096
WRONG_TYPE = tr("Choose a .py file or an .ipynb notebook. Nothing was submitted.")
BROKEN_NOTEBOOK = tr("That is not a whole notebook. Save it again from Jupyter.")
UNUSABLE = tr("{problem} Nothing was submitted.")
STILL_WAITING = tr(
    "{count} of your submissions are still being graded. Send this one when they are done."
).format(count=MAX_WAITING)


@router.get("")
async def show(
    context: CurrentContext, name: str, wait: Annotated[int, Query(ge=0, le=30)] = 0
) -> Response:
    """With `wait`, the page is held back that many seconds for a score that is on its way."""
    if wait:
        await context.site.queue.wait(context.learner, wait)
    return await to_thread.run_sync(_page, context, name)


@router.get("/stub.{suffix}")
def download(context: CurrentContext, name: str, suffix: Literal["py", "ipynb"]) -> Response:
    source = stub_source if suffix == "py" else notebook_source
    text = source(context.site.course, context.assignment(name), context.language)
    headers = {"content-disposition": f'attachment; filename="{name}.{suffix}"'}
    return Response(text, headers=headers, media_type="application/octet-stream")


@router.post("/submit")
def submit(
    context: CurrentContext,
    name: str,
    code: Annotated[str, Form()] = "",
    late: Annotated[bool, Form()] = False,
) -> Response:
    code = code.replace("\r\n", "\n")
    return _accept(context, name, ".py", code.encode(errors="replace"), late) or _page(
        context, name, 409, unsent=code
    )


@router.post("/upload")
def upload(
    context: CurrentContext, name: str, file: UploadFile, late: Annotated[bool, Form()] = False
) -> Response:
    if not (suffix := source_suffix(file.filename or "")):
        raise Refusal(400, WRONG_TYPE)
    if (file.size or 0) > MAX_FILE_BYTES:
        raise Refusal(413, TOO_LARGE)
    return _accept(context, name, suffix, file.file.read(), late) or _page(context, name, 409)


@router.post("/hints/{task}")
def hint(context: CurrentContext, name: str, task: str) -> Response:
    hints = {each.name: each.hints for each in context.assignment(name).tasks}
    if task not in hints:
        raise Refusal(404)
    if context.store.hints_taken(task) < len(hints[task]):
        context.store.next_hint(task)
    return redirect(f"/assignments/{name}#hints-{task}")


@router.get("/attempts/{attempt}")
def attempt(context: CurrentContext, name: str, attempt: int) -> Response:
    assignment = context.assignment(name)
    for check in context.store.checks(name, EVERY_ATTEMPT):
        if check.id == attempt:
            return context.page("attempt.html", assignment=assignment, check=check)
    raise Refusal(404)


def _accept(
    context: RequestContext, name: str, suffix: str, data: bytes, late: bool
) -> Response | None:
    """Store the work and acknowledge it, unless the learner must first agree to its being late."""
    site, learner, at = context.site, context.learner, now()
    assignment, filename = context.assignment(name), name + suffix
    site.rates.count("submission", learner)
    site.rates.count("megabyte", learner, len(data) >> 20)
    if problem := _evident_problem(filename, data, assignment):
        raise Refusal(400, UNUSABLE.format(problem=problem))
    if not late and site.venue.replaces_timely_work(learner, name, at):
        return None
    if site.queue.waiting(learner) >= MAX_WAITING:
        raise Refusal(429, STILL_WAITING)
    site.queue.submit(context.store, name, filename, data, at)
    return redirect(f"/assignments/{name}?wait=1")


def _evident_problem(filename: str, data: bytes, assignment: Assignment) -> Text | None:
    """The last submission counts, so what is plainly not homework must not become one.

    Parsing all of the code can take seconds, and is left to the grader's process.
    """
    if filename.endswith(".py"):
        return parse_submission("", filename, data[:GLANCE_BYTES], assignment).problem
    try:
        read_cells(decode(data))
    except ValueError:
        return BROKEN_NOTEBOOK
    return None


def _page(context: RequestContext, name: str, status: int = 200, unsent: str = "") -> Response:
    site, store, assignment = context.site, context.store, context.assignment(name)
    site.queue.warm_up(name)
    # Read in the order in which work moves, so that it is never missing from both.
    parcels = [p for p in inbox.parcels(store.database, context.learner) if p.assignment == name]
    checks = store.checks(name, ATTEMPTS_SHOWN)
    terms = site.venue.terms(context.learner, [name])[name]
    report = terms.report or (checks[0].report if checks else None)
    handout = _handout(site.course, assignment, context.language)
    return context.page(
        "assignment.html",
        status,
        assignment=assignment,
        **handout,
        unsent=unsent,
        code=next((check.source for check in checks if check.source), handout["stub"]),
        checks=checks,
        parcel=parcels[-1] if parcels else None,
        report=report,
        marks={task.name: task for task in report.tasks} if report else {},
        hints={task.name: task.hints[: store.hints_taken(task.name)] for task in assignment.tasks},
        terms=terms,
        warn_late=site.venue.replaces_timely_work(context.learner, name, now()),
        now=now(),
        max_bytes=MAX_FILE_BYTES,
        too_large=TOO_LARGE,
    )


@cache
def _handout(course: Course, assignment: Assignment, language: Language) -> dict[str, Any]:
    stub = stub_source(course, assignment, language)
    rules = ast.get_docstring(ast.parse(stub)) or ""
    return {"stub": stub, "rules": rules, "contracts": task_docs(course, assignment, language)}
