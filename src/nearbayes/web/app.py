"""The application: its routes behind the gate, and every error as a page."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from nearbayes.text import Text, UserError
from nearbayes.web.gate import Gate
from nearbayes.web.pages import assignments, home, labs, quizzes, signin
from nearbayes.web.refusal import NOT_FOUND, UNREADABLE, Refusal
from nearbayes.web.site import Site
from nearbayes.web.visit import Visit

BROKEN = Text(
    "Something went wrong on the server. Its terminal has the details.",
    "服务器出错了，详情见运行它的终端。",
)


def create_app(site: Site) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        site.queue.start()
        try:
            yield
        finally:
            site.queue.close()
            site.workbench.close()

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for pages in (signin, home, assignments, quizzes, labs):
        app.include_router(pages.router)
    if site.venue.is_class:
        from nearbayes.web.pages import teaching  # needs the nbgrader extra

        app.include_router(teaching.router)
    for kind in (UserError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Gate, site=site)
    return app


async def _explain(request: Request, error: Exception) -> Response:
    visit: Visit = request.state.visit
    match error:
        case Refusal():
            return visit.refuse(error.status, error.text)
        case UserError():
            return visit.refuse(400, error.text)
        case HTTPException(status_code=404 | 405):
            return visit.refuse(error.status_code, NOT_FOUND)
        case HTTPException() | RequestValidationError():
            return visit.refuse(400, UNREADABLE)
    return visit.refuse(500, BROKEN)
