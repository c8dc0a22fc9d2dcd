"""The routes of an assignment: its page, downloads, submitting, hints and attempts."""

import io
import zipfile
from pathlib import PurePosixPath
from typing import Annotated, Literal
from urllib.parse import quote

from anyio import to_thread
from fastapi import APIRouter, Query, UploadFile
from fastapi.responses import Response

from nearbayes.classroom.submit_cell import with_submit_cell
from nearbayes.course.handout import notebook_source
from nearbayes.store import attempts
from nearbayes.store.records import Attempt
from nearbayes.web.request.auth import MAX_FILE_BYTES, TOO_LARGE
from nearbayes.web.request.context import CurrentContext, RequestContext
from nearbayes.web.request.forms import Field, Flag, attachment, redirect
from nearbayes.web.request.refusal import Refusal
from nearbayes.web.student.assignment_view import AssignmentView
from nearbayes.web.student.hand_in import Consent, hand_in
from nearbayes.web.student.own_files import listings

router = APIRouter(prefix="/assignments/{name}")


@router.get("")
async def show(
    context: CurrentContext,
    name: str,
    wait: Annotated[int, Query(ge=0, le=30)] = 0,
    locate: bool = False,
    reopen: int | Literal["stub"] | None = None,
) -> Response:
    """Show the page, with the stub or an attempt in the editor if `reopen` names one.

    With `wait`, hold it back that many seconds for a score or, with `locate`, a mistake's line.
    A script that asks for the line gets no page until the search has ended.
    """
    queue = context.site.queue
    # Whether there is a mistake to search for would tell right work from wrong.
    locate = locate and not await to_thread.run_sync(context.is_withheld, name)
    if wait and locate:
        context.close()  # after a deadline, hundreds may wait like this for minutes
    if wait:
        await queue.wait(context.learner, wait, locate)
    if locate and context.is_fetch and queue.is_locating(context.learner):
        return Response(status_code=204)
    return await to_thread.run_sync(_page, context, name, reopen)


@router.get("/stub.{suffix}")
def download(context: CurrentContext, name: str, suffix: Literal["py", "ipynb", "zip"]) -> Response:
    """Send the stub, the released notebook, or a zip of all that is handed out."""
    view = AssignmentView(context, name)
    if not (file := view.downloads.get(suffix)):
        raise Refusal(404)
    if suffix == "zip":
        files = {path: _for_download(view, path, data) for path, data in view.handed_out.items()}
        return attachment(file, _zipped(name, files))
    if (path := view.assignment.file if suffix == "py" else file) in view.handed_out:
        return attachment(file, _for_download(view, path, view.handed_out[path]))
    notebook = notebook_source(context.site.course, view.assignment, context.language)
    return attachment(file, _for_download(view, file, notebook.encode()))


@router.post("/submit")
def submit(
    context: CurrentContext, name: str, code: Field = "", late: Flag = False, cost: Field = ""
) -> Response:
    consent = Consent(late, cost)
    if taken := hand_in(context, name, f"{name}.py", code.encode(), consent, from_editor=True):
        return _to_result(name, *taken)
    return _render(AssignmentView(context, name), code, 409)


@router.post("/upload")
def upload(
    context: CurrentContext, name: str, file: UploadFile, late: Flag = False, cost: Field = ""
) -> Response:
    if (file.size or 0) > MAX_FILE_BYTES:
        raise Refusal(413, TOO_LARGE)
    if taken := hand_in(context, name, file.filename or "", file.file.read(), Consent(late, cost)):
        return _to_result(name, *taken)
    return _render(AssignmentView(context, name), None, 409)


@router.post("/hints/{task}")
def hint(context: CurrentContext, name: str, task: str) -> Response:
    hints = AssignmentView(context, name).hints
    if task not in hints:
        raise Refusal(404)
    hints[task].take_next()
    return redirect(f"/assignments/{quote(name)}#hints-{quote(task)}")


@router.get("/attempts/{number}")
def attempt(context: CurrentContext, name: str, number: int) -> Response:
    view = AssignmentView(context, name)
    found = view.attempt(number)
    files = sorted(attempts.files(context.database, found))
    code = listings(context.database, found)
    return context.page("attempt.html", view=view, attempt=found, files=files, listings=code)


@router.get("/attempts/{number}/download")
def download_attempt(context: CurrentContext, name: str, number: int) -> Response:
    """Send the file that was handed in, or a zip if there were several."""
    files = attempts.files(context.database, AssignmentView(context, name).attempt(number))
    if len(files) != 1:
        return attachment(f"{name}.zip", _zipped(name, files))
    ((path, data),) = files.items()
    return attachment(PurePosixPath(path).name, data)


def _to_result(name: str, attempt: Attempt, is_new: bool) -> Response:
    return redirect(f"/assignments/{name}?wait=1" + ("" if is_new else f"&again={attempt.id}"))


def _for_download(view: AssignmentView, path: str, data: bytes) -> bytes:
    """In a class, give the homework's notebooks the cell that hands them in."""
    site = view.context.site
    is_homework = "/" not in path if view.is_notebook else path == f"{view.name}.ipynb"
    if not (site.mode.is_class and is_homework and path.endswith(".ipynb")):
        return data
    # A student may have yet to write some of the modules, but not the main one.
    needed = {path, *(view.parts if view.is_notebook else view.parts[:1])}
    parts = sorted(needed) if needed != {path} else []
    return with_submit_cell(data, site.url, view.name, parts, view.context.language)


def _page(context: RequestContext, name: str, reopen: int | Literal["stub"] | None) -> Response:
    view, queue = AssignmentView(context, name), context.site.queue
    if view.ungraded:
        queue.request(context.learner, name)
    else:
        queue.warm_up(context.learner, name)
    if view.has_editor:
        context.site.lab_runner.warm_up(view.stub)
    if isinstance(reopen, int):
        return _render(view, view.own_code(view.attempt(reopen)))
    return _render(view, view.stub if reopen else None)


def _render(view: AssignmentView, opened: str | None, status: int = 200) -> Response:
    more = {"max_bytes": MAX_FILE_BYTES, "too_large": TOO_LARGE}
    return view.context.page(
        "assignment.html", status, view=view, opened=opened, refused=status == 409, **more
    )


def _zipped(folder: str, files: dict[str, bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(f"{folder}/{path}", content)
    return data.getvalue()
