"""The routes of `nearbayes submit` and of a notebook's last cell, which answer in JSON."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Annotated

import msgspec
from anyio import to_thread
from fastapi import APIRouter, Body
from markupsafe import Markup
from msgspec.structs import replace

from nearbayes.classroom.intake import names_defined
from nearbayes.files.notebook import Json
from nearbayes.locale import tr
from nearbayes.report import Report
from nearbayes.report.html import points, sign
from nearbayes.scoring import Outlook
from nearbayes.submission.reader import source_suffix
from nearbayes.text import COMMA, EMPTY, Language
from nearbayes.web.request.context import CurrentContext, RequestContext
from nearbayes.web.request.refusal import Refusal
from nearbayes.web.request.rendering import render
from nearbayes.web.student.assignment_view import AssignmentView
from nearbayes.web.student.hand_in import WRONG_TYPE, Consent, cost_summary, hand_in, read_zip

router = APIRouter(prefix="/submit")

_NO_WARNING = cost_summary(Outlook(False, None, days_late=0, percent=0, replaces=False))
_WHICH = tr("Cannot tell which assignment this is for. Give --assignment one of: {known}.")
_ONE_PART = tr(
    "This assignment is made of {files}, so that file alone is not enough. Keep them in one "
    "folder, under the names that they came with, and hand in the folder. Nothing was submitted."
)
_NOT_OPEN = tr("That assignment is not open to you. These are: {known}. Nothing was submitted.")


@router.get("/who")
def who(context: CurrentContext) -> Json:
    return {"name": _name(context)}


@router.post("/upload")
def upload(
    context: CurrentContext,
    data: Annotated[bytes, Body()],
    assignment: str = "",
    folder: str = "",
    main: str = "",
    cost: str = "",
) -> Json:
    """Take a zip of a folder, or of its `main` file with what that uses.

    A reply with a `cost` is a warning. The work is taken when that cost comes back with it.
    """
    context.site.rates.count("unpacking", context.learner)
    contents = read_zip(data)
    own = contents.files.pop((main,), None)
    files = contents.by_path if own is None else {main: own}
    if not any(map(source_suffix, files)):
        raise Refusal(400, WRONG_TYPE)
    name = assignment or _assignment_of(context, folder, main, files)
    if name not in context.assignment_names:
        raise Refusal(404, _NOT_OPEN.format(known=COMMA.join(context.assignment_names)))
    consent = Consent(to_replace=bool(cost), cost=cost or _NO_WARNING)
    if own is None:
        taken = hand_in(context, name, "work.zip", data, consent)
    else:
        parts = AssignmentView(context, name).parts
        if parts and list(map(source_suffix, parts)) != [source_suffix(main)]:
            raise Refusal(400, _ONE_PART.format(files=COMMA.join(parts)))
        taken = hand_in(context, name, main, own, consent, beside=contents)
    view = AssignmentView(context, name)
    if not taken:
        return {"said": _said(view, "warning"), "cost": view.cost}
    attempt, is_new = taken
    said = _said(view, "receipt", is_new=is_new)
    return {"said": said, "work": {"name": name, "number": attempt.id}}


@router.get("/feedback")
async def feedback(context: CurrentContext, name: str, number: int) -> Json:
    """Wait a while for an attempt's score, and a moment more for the line of its mistake."""
    view = await to_thread.run_sync(AssignmentView, context, name)
    context.close()  # after a deadline, hundreds may wait like this for minutes
    if view.ungraded:
        context.site.queue.request(context.learner, name)
    if view.feedback != "none":
        await context.site.queue.wait(context.learner, 25)
    if view.feedback == "full":
        await context.site.queue.wait(context.learner, 3, locate=True)
    return await to_thread.run_sync(_feedback, context, name, number)


def _feedback(context: RequestContext, name: str, number: int) -> Json:
    """Return what the assignment's page would show. `exit` is the command's exit code."""
    view = AssignmentView(context, name)
    attempt, counting = view.attempt(number), view.result.attempt
    counts = bool(counting and counting.id == number)
    report = (view.report if counts else None) or view.report_of(attempt)
    is_ungraded = view.feedback != "none" and not attempt.report
    tasks = [task for task in report.tasks if not task.is_penalty] if report else []
    said = _said(view, "outcome", attempt=attempt, report=report, counts=counts)
    html = render(context, "submitting.html", {"part": "report", "said": said, "report": report})
    text = "\n".join([said, *(_lines(report, context.language) if report else ())])
    return {
        "assignment": name,
        "is_grading": is_ungraded and not attempt.fault,
        "said": said,
        "report": report and msgspec.to_builtins(_as_on_the_page(report)),
        "display": {"text/html": html, "text/plain": text.strip()},
        "exit": 2 if is_ungraded else int(any(t.needs_work or t.is_held for t in tasks)),
    }


def _lines(report: Report, language: Language) -> Iterator[str]:
    yield points(report.score, report.max_score)
    for task in report.tasks:
        heading = f"{sign(task)} {task.name}  {points(task.score, task.max_score)}"
        yield f"{heading}\n{task.message(language)}".strip()
    yield from (note[language] for note in report.notes)


def _as_on_the_page(report: Report) -> Report:
    """Leave out what is for staff alone, and the mended code that only the last hint shows."""
    tasks = (replace(t, evidence=EMPTY, claimed=0, gaps=(), behaviour="") for t in report.tasks)
    tasks = (replace(t, repair=t.repair and replace(t.repair, change="")) for t in tasks)
    return replace(report, tasks=tuple(tasks), repair=None)


def _assignment_of(context: RequestContext, folder: str, main: str, files: dict[str, bytes]) -> str:
    """Go by the work's own name, then by its files and tasks, then by the words in its path."""
    names, defined = context.assignment_names, names_defined(files)

    def is_inside(name: str) -> bool:
        tasks = context.assignment(name).task_names
        has_file = any(PurePosixPath(path).stem == name for path in filter(source_suffix, files))
        return has_file or len(defined.intersection(tasks)) > len(tasks) / 2

    for found in (
        [name for name in names if name == (PurePosixPath(main).stem or folder)],
        list(filter(is_inside, names)),
        [name for name in names if name in re.findall(r"[\w-]+", f"{folder} {main}")],
    ):
        if found[1:]:
            break
        if found:
            return found[0]
    raise Refusal(400, _WHICH.format(known=COMMA.join(names)))


def _name(context: RequestContext) -> str:
    return (context.viewer and context.viewer.name) or tr("the site's owner")[context.language]


def _said(view: AssignmentView, part: str, **values: object) -> str:
    values |= {"part": part, "view": view, "who": _name(view.context)}
    return Markup(render(view.context, "submitting.html", values)).striptags()
