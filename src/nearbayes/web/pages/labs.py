"""The interactive labs, and the scripts that run in the page."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal, TypeVar

from anyio import to_thread
from fastapi import APIRouter, Form
from fastapi.responses import FileResponse, Response

from nearbayes.locale import tr
from nearbayes.text import UserError
from nearbayes.web.context import CurrentContext, RequestContext
from nearbayes.web.refusal import Refusal

router = APIRouter(prefix="/labs")

T = TypeVar("T")

MAX_IN_LINE = 30
MEDIA_TYPES = {"js": "text/javascript", "css": "text/css"}
NO_WORK = tr("Submit the assignment “{title}” first. The lab runs your last submission.")
ONE_AT_A_TIME = tr("Your last run has not finished yet.")
CROWDED = tr("Many people are running code just now. Try again in a minute.")


@router.get("")
def index(context: CurrentContext) -> Response:
    return context.page("labs.html")


@router.get("/code/{name}")
def script(context: CurrentContext, name: str) -> Response:
    lab = _found(context.site.scripts, name)
    context.site.lab_runner.warm_up()
    return context.page("script.html", lab=lab, code=lab.source, blocks=None)


@router.post("/code/{name}")
async def run(context: CurrentContext, name: str, code: Annotated[str, Form()] = "") -> Response:
    lab = _found(context.site.scripts, name)
    blocks = await _in_turn(
        context, partial(context.site.lab_runner.run_script, lab, code, context.language)
    )
    return context.page("script.html", lab=lab, code=code, blocks=blocks)


@router.get("/{name}.{suffix}")
def asset(context: CurrentContext, name: str, suffix: Literal["js", "css"]) -> Response:
    path = _found(context.site.interactives, name).path.with_suffix(f".{suffix}")
    if not path.is_file():
        raise Refusal(404)
    return FileResponse(path, media_type=MEDIA_TYPES[suffix])


@router.get("/{name}")
def interactive(context: CurrentContext, name: str) -> Response:
    return context.page(f"labs/{name}.html", lab=_found(context.site.interactives, name))


@router.post("/{name}/{action_name}")
async def act(context: CurrentContext, name: str, action_name: str) -> Response:
    action = _found(_found(context.site.actions, name), action_name)
    if "x-csrf" not in context.request.headers:  # then the body was a form, and is read already
        raise Refusal(404)
    settings = await context.request.body()
    if action.runs_learner_code:
        answer = await _in_turn(context, partial(action, settings, partial(_own_function, context)))
    else:
        answer = await to_thread.run_sync(action, settings)
    return Response(answer, media_type="application/json")


def _own_function(context: RequestContext, name: str, task: str) -> Callable[..., Any]:
    assignment = context.site.course.assignment(name)
    for check in context.store.checks(name, limit=1):
        return partial(context.site.lab_runner.call, assignment, check.source, task)
    raise UserError(NO_WORK.format(title=assignment.title))


async def _in_turn(context: RequestContext, work: Callable[[], T]) -> T:
    """Wait for a seat at the lab_runner without holding a thread that pages need."""
    site, learner = context.site, context.learner
    site.rates.count("run", learner)
    if learner in site.running_code:
        raise Refusal(429, ONE_AT_A_TIME)
    if len(site.running_code) >= MAX_IN_LINE:
        raise Refusal(503, CROWDED)
    site.running_code.add(learner)
    try:
        return await to_thread.run_sync(work, limiter=site.seats)
    finally:
        site.running_code.remove(learner)


def _found(things: dict[str, T], name: str) -> T:
    if name not in things:
        raise Refusal(404)
    return things[name]
