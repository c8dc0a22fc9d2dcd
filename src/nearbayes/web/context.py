"""One request: who makes it, in which language, and the page that answers it."""

import hmac
from collections.abc import AsyncIterator
from functools import cached_property
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from nearbayes.course import Assignment
from nearbayes.learning.study import Study
from nearbayes.locale import tr
from nearbayes.store.database import Database
from nearbayes.store.learner import Store
from nearbayes.text import LANGUAGES, Language, Text
from nearbayes.web.refusal import Refusal
from nearbayes.web.rendering import render
from nearbayes.web.site import Site
from nearbayes.web.venue import OWNER

YEAR = 365 * 24 * 60 * 60
LANGUAGE_COOKIE = "nearbayes-language"
FORGED = tr("This form is out of date, or came from another site. Reload the page and try again.")


class RequestContext:
    def __init__(self, request: Request, site: Site) -> None:
        self.request, self.site = request, site
        self.token = request.cookies.get(site.cookie, "")
        self.person: tuple[str, str] | None = None
        asked = (request.query_params.get("lang"), request.cookies.get(LANGUAGE_COOKIE))
        known = (language for wish in asked for language in LANGUAGES if language == wish)
        self.language: Language = next(known, site.venue.language)

    @property
    def learner(self) -> str:
        assert self.person, "the gate lets no stranger through"
        return self.person[0]

    @property
    def is_instructor(self) -> bool:
        return self.site.venue.is_class and self.person is not None and self.learner == OWNER

    @property
    def csrf(self) -> str:
        """Only a holder of the cookie can work this out, and another site cannot read it."""
        return hmac.new(self.token.encode(), b"csrf", "sha256").hexdigest()

    @cached_property
    def store(self) -> Store:
        return Store(Database(self.site.venue.store_path), self.learner)

    @cached_property
    def study(self) -> Study:
        return Study(self.site.library, self.store)

    def assignment(self, name: str) -> Assignment:
        if name not in self.site.venue.assignments(self.learner):
            raise Refusal(404)
        return self.site.course.assignment(name)

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        response = HTMLResponse(render(self, template, values), status)
        if "lang" in self.request.query_params:
            self.set_cookie(response, LANGUAGE_COOKIE, self.language)
        return response

    def refuse(self, status: int, message: Text) -> Response:
        if "x-fetch" in self.request.headers:
            return JSONResponse({"error": message[self.language]}, status)
        return self.page("refusal.html", status, code=status, message=message)

    def set_cookie(self, response: Response, name: str, value: str, seconds: int = YEAR) -> None:
        secure = self.site.url.startswith("https:")
        response.set_cookie(name, value, seconds, httponly=True, samesite="lax", secure=secure)

    def close(self) -> None:
        if "store" in vars(self):
            self.store.database.close()


def redirect(url: str) -> Response:
    return RedirectResponse(url, 303)


async def _current(request: Request) -> AsyncIterator[RequestContext]:
    """Every route takes a `CurrentContext`, so none can be posted to without the page's token."""
    context: RequestContext = request.state.context
    context.request = request  # unlike the gate's, this one can read the body
    if request.method == "POST" and context.person:
        sent = request.headers.get("x-csrf") or (await request.form()).get("csrf")
        if not hmac.compare_digest(str(sent).encode(errors="replace"), context.csrf.encode()):
            raise Refusal(403, FORGED)
    try:
        yield context
    finally:
        context.close()


CurrentContext = Annotated[RequestContext, Depends(_current)]
