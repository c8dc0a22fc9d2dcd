"""The interactive labs, and the scripts that run in the page."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal, TypeVar

from anyio import to_thread
from fastapi import APIRouter, Form
from fastapi.responses import FileResponse, Response

from nearbayes.text import Text, UserError
from nearbayes.web.refusal import Refusal
from nearbayes.web.visit import Visit, Visitor

router = APIRouter(prefix="/labs")

T = TypeVar("T")

MAX_IN_LINE = 30
MEDIA_TYPES = {"js": "text/javascript", "css": "text/css"}
NO_WORK = Text(
    "Submit the assignment “{title}” first. The lab runs your last submission.",
    "请先提交作业“{title}”。实验室运行的是你最近一次提交的代码。",
)
ONE_AT_A_TIME = Text("Your last run has not finished yet.", "你的上一次运行还没有结束。")
CROWDED = Text(
    "Many people are running code just now. Try again in a minute.",
    "现在运行代码的人很多，请过一分钟再试。",
)


@router.get("")
def index(visit: Visitor) -> Response:
    return visit.page("labs.html")


@router.get("/code/{name}")
def script(visit: Visitor, name: str) -> Response:
    lab = _found(visit.site.scripts, name)
    visit.site.workbench.warm_up()
    return visit.page("script.html", lab=lab, code=lab.source, blocks=None)


@router.post("/code/{name}")
async def run(visit: Visitor, name: str, code: Annotated[str, Form()] = "") -> Response:
    lab = _found(visit.site.scripts, name)
    blocks = await _in_turn(
        visit, partial(visit.site.workbench.run_script, lab, code, visit.language)
    )
    return visit.page("script.html", lab=lab, code=code, blocks=blocks)


@router.get("/{name}.{suffix}")
def asset(visit: Visitor, name: str, suffix: Literal["js", "css"]) -> Response:
    path = _found(visit.site.interactives, name).path.with_suffix(f".{suffix}")
    if not path.is_file():
        raise Refusal(404)
    return FileResponse(path, media_type=MEDIA_TYPES[suffix])


@router.get("/{name}")
def interactive(visit: Visitor, name: str) -> Response:
    return visit.page(f"labs/{name}.html", lab=_found(visit.site.interactives, name))


@router.post("/{name}/{action_name}")
async def act(visit: Visitor, name: str, action_name: str) -> Response:
    action = _found(_found(visit.site.actions, name), action_name)
    if "x-csrf" not in visit.request.headers:  # then the body was a form, and is read already
        raise Refusal(404)
    settings = await visit.request.body()
    if action.runs_learner_code:
        answer = await _in_turn(visit, partial(action, settings, partial(_own_function, visit)))
    else:
        answer = await to_thread.run_sync(action, settings)
    return Response(answer, media_type="application/json")


def _own_function(visit: Visit, name: str, task: str) -> Callable[..., Any]:
    assignment = visit.site.course.assignment(name)
    for check in visit.store.checks(name, limit=1):
        return partial(visit.site.workbench.call, assignment, check.source, task)
    raise UserError(NO_WORK.format(title=assignment.title))


async def _in_turn(visit: Visit, work: Callable[[], T]) -> T:
    """Wait for a seat at the workbench without holding a thread that pages need."""
    site, learner = visit.site, visit.learner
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
