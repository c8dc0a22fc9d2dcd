"""The application: its routes behind the sign-in check, and every error as a page."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from nearbayes.store.database import StoreError
from nearbayes.text import UserError
from nearbayes.web.request import signin
from nearbayes.web.request.auth import AuthMiddleware
from nearbayes.web.request.context import RequestContext
from nearbayes.web.request.refusal import BROKEN, NOT_FOUND, UNREADABLE, Refusal, without_paths
from nearbayes.web.site import Site
from nearbayes.web.student import assignments, home, labs, lessons, quizzes, run, submitting


def create_app(site: Site) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        site.mode.start()
        site.queue.start()
        ticking = asyncio.create_task(site.clock.run())
        try:
            yield
        finally:
            ticking.cancel()
            site.queue.close()
            site.mode.close()
            site.lab_runner.close()

    app = FastAPI(lifespan=lifespan, openapi_url=None, redirect_slashes=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for pages in (signin, home, lessons, assignments, submitting, quizzes, run, labs):
        app.include_router(pages.router)
    if site.mode.is_class:
        # These need the nbgrader extra.
        from nearbayes.web.staff import disputes, marking, people, rules, teaching, totals, work
        from nearbayes.web.student import answers, graded, regrades

        staff = teaching, people, rules, work, totals, marking, disputes
        for pages in (graded, answers, regrades, *staff):
            app.include_router(pages.router)
    for kind in (UserError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(AuthMiddleware, site=site)
    return app


async def _explain(request: Request, error: Exception) -> Response:
    context: RequestContext = request.state.context
    match error:
        case Refusal():
            return context.refuse(error.status, error.text)
        case StoreError() if context.site.mode.is_class and not context.is_instructor:
            return context.refuse(503, without_paths(error, context.site.mode.language))
        case UserError():
            return context.refuse(400, error.text)
        case HTTPException(status_code=404 | 405):
            return context.refuse(error.status_code, NOT_FOUND)
        case HTTPException() | RequestValidationError():
            return context.refuse(400, UNREADABLE)
    return context.refuse(500, BROKEN)
