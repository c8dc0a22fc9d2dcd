"""What staff pages share: who may open them, reading their forms, and saying what was done."""

import math
import secrets
import unicodedata
from pathlib import PureWindowsPath
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, UploadFile
from fastapi.responses import JSONResponse, Response

from nearbayes.classroom.actions.people import INSTRUCTOR
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.papers import hand_in_closed
from nearbayes.files.table import MAX_BYTES
from nearbayes.locale import tr
from nearbayes.text import Text, UserError, for_site
from nearbayes.web.class_mode import ClassMode
from nearbayes.web.request.context import CurrentContext, RequestContext
from nearbayes.web.request.forms import redirect
from nearbayes.web.request.refusal import Refusal
from nearbayes.web.site import Notice

NOTICES_KEPT = 100


def class_mode(context: RequestContext) -> ClassMode:
    assert isinstance(context.site.mode, ClassMode), "only a class has these pages"
    return context.site.mode


def _staff_gradebook(context: CurrentContext) -> Gradebook:
    if not context.is_staff:
        raise Refusal(403, tr("Only staff can see this page."))
    hand_in_closed(book := class_mode(context).gradebook(context.database))
    return book


def _instructor_gradebook(context: CurrentContext) -> Gradebook:
    if not context.is_instructor:
        raise Refusal(403, tr("Only the instructor can see this page."))
    return _staff_gradebook(context)


StaffGradebook = Annotated[Gradebook, Depends(_staff_gradebook)]
InstructorGradebook = Annotated[Gradebook, Depends(_instructor_gradebook)]


def author(context: RequestContext) -> str:
    """Return the name under which the audit trail records this request's changes."""
    return context.learner or INSTRUCTOR


def released(book: Gradebook, name: str) -> str:
    if name not in book.releases():
        raise Refusal(404)
    return name


def number(text: str, label: Text | str) -> float:
    try:
        if math.isfinite(value := float(unicodedata.normalize("NFKC", text))):
            return value
    except ValueError:
        pass
    raise UserError(tr("{label}: {text!r} is not a number.").format(label=label, text=text))


def address(*segments: str) -> str:
    return "/class/" + "/".join(quote(segment, safe="") for segment in segments)


def done(
    context: RequestContext, url: str, *lines: Text, file: tuple[str, bytes] | None = None
) -> Response:
    """Go on to a page that shows these lines and offers this file, also when it is reloaded."""
    if lines:
        notices, token = context.site.notices, secrets.token_hex(4)
        notices[context.session, token] = Notice(for_site(lines), file)
        for old in list(notices)[:-NOTICES_KEPT]:
            notices.pop(old, None)
        url += f"{'&' if '?' in url else '?'}done={token}"
    return JSONResponse({"go": url}) if context.is_fetch else redirect(url)


def uploaded(file: UploadFile | None) -> tuple[str, bytes]:
    """Return a table's name and as much of it as it takes to know that it is too large."""
    if not (file and file.filename):
        raise UserError(tr("Choose a file first."))
    return PureWindowsPath(file.filename).name, file.file.read(MAX_BYTES + 1)
