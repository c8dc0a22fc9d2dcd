"""An assignment's page: its tasks, the editor, submitting, hints and attempts."""

import ast
import io
import zipfile
from functools import cache
from typing import Annotated, Any, Literal
from urllib.parse import quote

from anyio import to_thread
from fastapi import APIRouter, Form, Query, UploadFile
from fastapi.responses import Response

from nearbayes.classroom.feedback import attempt_report, final_report, shown_report
from nearbayes.course import Assignment, Course
from nearbayes.course.handout import notebook_source, stub_source, task_docs
from nearbayes.learning.policy import feedback_shown
from nearbayes.learning.results import as_shown, outlook, task_grades
from nearbayes.store import attempts
from nearbayes.store.records import Release, now
from nearbayes.text import Language
from nearbayes.web.auth import MAX_FILE_BYTES, TOO_LARGE
from nearbayes.web.context import CurrentContext, RequestContext, redirect
from nearbayes.web.hand_in import hand_in, needs_consent
from nearbayes.web.refusal import Refusal

router = APIRouter(prefix="/assignments/{name}")


@router.get("")
async def show(
    context: CurrentContext, name: str, wait: Annotated[int, Query(ge=0, le=30)] = 0
) -> Response:
    """Show the page. With `wait`, hold it back that many seconds for a score that is on its way."""
    if wait:
        await context.site.queue.wait(context.learner, wait)
    return await to_thread.run_sync(_page, context, name)


@router.get("/stub.{suffix}")
def download(context: CurrentContext, name: str, suffix: Literal["py", "ipynb", "zip"]) -> Response:
    """Send the stub, the released notebook, or a zip of all that was released."""
    course, assignment = context.site.course, context.assignment(name)
    released, file = context.site.mode.released_files(name), f"{name}.{suffix}"
    if suffix == "zip":
        data = _zipped(name, released or course.handout_files(name))
    elif file in released:
        data = released[file]
    elif assignment.runner == "pytest":
        source = stub_source if suffix == "py" else notebook_source
        data = source(course, assignment, context.language).encode()
    else:
        raise Refusal(404)
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(file)}"}
    return Response(data, headers=headers, media_type="application/octet-stream")


@router.post("/submit")
def submit(
    context: CurrentContext,
    name: str,
    code: Annotated[str, Form()] = "",
    late: Annotated[bool, Form()] = False,
) -> Response:
    code = code.replace("\r\n", "\n")
    if hand_in(context, name, f"{name}.py", code.encode(errors="replace"), late):
        return redirect(f"/assignments/{name}?wait=1")
    return _page(context, name, 409, unsent=code)


@router.post("/upload")
def upload(
    context: CurrentContext, name: str, file: UploadFile, late: Annotated[bool, Form()] = False
) -> Response:
    if (file.size or 0) > MAX_FILE_BYTES:
        raise Refusal(413, TOO_LARGE)
    if hand_in(context, name, file.filename or "", file.file.read(), late):
        return redirect(f"/assignments/{name}?wait=1")
    return _page(context, name, 409)


@router.post("/hints/{task}")
def hint(context: CurrentContext, name: str, task: str) -> Response:
    hints = {each.name: each.hints for each in context.assignment(name).tasks}
    if task not in hints:
        raise Refusal(404)
    if context.store.hints_taken(name, task) < len(hints[task]):
        context.store.next_hint(name, task)
    return redirect(f"/assignments/{name}#hints-{task}")


@router.get("/attempts/{number}")
def attempt(context: CurrentContext, name: str, number: int) -> Response:
    result, database = context.result(name), context.database
    if not (found := next((each for each in result.attempts if each.id == number), None)):
        raise Refusal(404)
    report = attempt_report(result, found, attempts.report(database, found))
    return context.page(
        "attempt.html",
        assignment=context.assignment(name),
        attempt=found,
        report=shown_report(report, result.policy, now()),
        source=attempts.source(database, found),
    )


def _page(context: RequestContext, name: str, status: int = 200, unsent: str = "") -> Response:
    site, store, database, at = context.site, context.store, context.database, now()
    assignment, whole = context.assignment(name), context.result(name)
    result, ahead = as_shown(whole, at), outlook(whole, site.mode.late_rule, at)
    ungraded = [each for each in whole.attempts if not each.report]
    if ungraded:
        site.queue.request(context.learner, name)
    site.queue.warm_up(name)
    report, latest = None, None
    if result.has_score:
        counting = attempts.report(database, result.attempt)
        report = final_report(result, counting, context.language, site.mode.late_rule.zone)
    if result.attempts and (last := result.attempts[-1]) != result.attempt:
        latest = attempt_report(result, last, attempts.report(database, last))
    release = Release(name, {task.name: task.max_score for task in result.tasks})
    scores = {
        each.id: round(sum(task.score or 0 for task in task_grades(release, each)), 2)
        for each in result.attempts
        if each.report and feedback_shown(result.policy, at) != "none"
    }
    handout = _handout(site.course, assignment, context.language)
    return context.page(
        "assignment.html",
        status,
        assignment=assignment,
        **handout,
        unsent=unsent,
        code=store.latest_source(name) or handout["stub"],
        result=result,
        report=shown_report(report, result.policy, at),
        latest=shown_report(latest, result.policy, at),
        scores=scores,
        grading=any(not each.fault for each in ungraded),
        fault=next((each.fault for each in result.waiting if each.fault), ""),
        hints={t.name: t.hints[: store.hints_taken(name, t.name)] for t in assignment.tasks},
        ahead=ahead,
        warn_late=needs_consent(whole, ahead),
        now=at,
        max_bytes=MAX_FILE_BYTES,
        too_large=TOO_LARGE,
    )


@cache
def _handout(course: Course, assignment: Assignment, language: Language) -> dict[str, Any]:
    if assignment.runner == "cells":
        return {"stub": "", "rules": "", "contracts": {}}
    stub = stub_source(course, assignment, language)
    rules = ast.get_docstring(ast.parse(stub)) or ""
    return {"stub": stub, "rules": rules, "contracts": task_docs(course, assignment, language)}


def _zipped(folder: str, files: dict[str, bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(f"{folder}/{path}", content)
    return data.getvalue()
