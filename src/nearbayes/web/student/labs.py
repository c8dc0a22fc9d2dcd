"""The pages of the labs, and the calls that an interactive lab makes."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, Literal, TypeVar

from anyio import to_thread
from fastapi import APIRouter
from fastapi.responses import FileResponse, Response

from nearbayes.labs.interactive import Action
from nearbayes.locale import tr
from nearbayes.text import UserError
from nearbayes.web.request.context import CurrentContext, RequestContext
from nearbayes.web.request.refusal import Refusal
from nearbayes.web.student.own_files import own_files

router = APIRouter()

T = TypeVar("T")

MEDIA_TYPES = {"js": "text/javascript", "css": "text/css"}
WITHHELD = tr("The lab runs your code once “{title}” has closed.")
NO_WORK = tr("Submit the assignment “{title}” first. The lab runs your last submission.")


@router.get("/labs")
def index(context: CurrentContext) -> Response:
    return context.page("labs.html")


@router.get("/labs/code/{name}")
def script(context: CurrentContext, name: str) -> Response:
    lab = _found(context.site.scripts, name)
    context.site.lab_runner.warm_up(lab.source)
    context.store.record_visit(f"lab/{name}")
    return context.page("script.html", lab=lab)


@router.get("/labs/{name}.{suffix}")
def asset(context: CurrentContext, name: str, suffix: Literal["js", "css"]) -> Response:
    path = _found(context.site.interactives, name).path.with_suffix(f".{suffix}")
    if not path.is_file():
        raise Refusal(404)
    return FileResponse(path, media_type=MEDIA_TYPES[suffix])


@router.get("/labs/{name}")
def interactive(context: CurrentContext, name: str) -> Response:
    lab = _found(context.site.interactives, name)
    context.store.record_visit(f"lab/{name}")
    return context.page(f"labs/{name}.html", lab=lab)


@router.post("/labs/{name}/{action_name}")  # `run.router` comes first, and takes /labs/code/
async def act(context: CurrentContext, name: str, action_name: str) -> Response:
    site = context.site
    action = _found(_found(site.actions, name), action_name)
    if "x-csrf" not in context.request.headers:  # then the body was a form, and is read already
        raise Refusal(404)
    settings = await context.request.body()
    if action.runs_learner_code:
        site.rates.count("run", context.learner)
        queued = site.lab_runner.submit(
            context.learner, lambda: _with_own_code(context, action, settings)
        )
        answer = await asyncio.wrap_future(queued)
    else:
        answer = await to_thread.run_sync(action, settings)
    return Response(answer, media_type="application/json")


def _with_own_code(context: RequestContext, action: Action, settings: bytes) -> bytes:
    """Call an action that may ask for functions of the learner's last submissions."""

    def own_function(name: str, task: str) -> Callable[..., Any]:
        assignment = context.site.course.assignment(name)
        if source := context.store.latest_source(name):
            if context.is_withheld(name):
                raise UserError(WITHHELD.format(title=assignment.title))
            files = own_files(context, name, source)
            loaded = context.site.lab_runner.function(assignment, source, files, task)
            return workers.enter_context(loaded)
        raise UserError(NO_WORK.format(title=assignment.title))

    with ExitStack() as workers:
        return action(settings, own_function)


def _found(things: dict[str, T], name: str) -> T:
    if name not in things:
        raise Refusal(404)
    return things[name]
