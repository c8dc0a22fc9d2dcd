"""One request: who makes it, in which language, and the page that answers it."""

import hmac
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, JSONResponse, Response
from propcache import cached_property  # before Python 3.12, that of functools has one lock for all

from nearbayes.course import Assignment
from nearbayes.locale import tr
from nearbayes.scoring import Result, as_shown
from nearbayes.scoring.policy import feedback_shown
from nearbayes.store import logins
from nearbayes.store.database import Database
from nearbayes.store.learner import Store
from nearbayes.store.records import Release, now
from nearbayes.study.practice import Study
from nearbayes.study.progress import Progress, progress
from nearbayes.study.quiz.library import Library
from nearbayes.text import LANGUAGES, Language, Text
from nearbayes.web.request.forms import unix_lines
from nearbayes.web.request.refusal import Refusal
from nearbayes.web.request.rendering import render
from nearbayes.web.site import Notice, Site
from nearbayes.web.site_mode import Viewer

YEAR = 365 * 24 * 60 * 60
LANGUAGE_COOKIE = "nearbayes-language"
FORGED = tr("This form is out of date, or came from another site. Reload the page and try again.")


class RequestContext:
    """What a page needs to know about its request. `viewer` is None for a stranger.

    `received` is when all of the request had come in, less any time that it waited for us. Work
    is dated by it, so that a busy server makes none late.
    """

    def __init__(self, request: Request, site: Site) -> None:
        self.request, self.site = request, site
        self.session = request.cookies.get(site.cookie, "")
        # The command and a notebook's cell have no cookie, and send their link's token instead.
        sent = request.headers.get("authorization", "").partition("Bearer ")[2]
        self.token = sent if request.scope["path"].startswith("/submit/") else ""
        self.viewer: Viewer | None = None
        self.form: dict[str, str] = {}
        self.received = site.clock.arrival()
        # Browsers ask for English by default, so only a wish for Chinese overrules the class's.
        browser = "zh" if request.headers.get("accept-language", "").startswith("zh") else None
        asked = (request.query_params.get("lang"), request.cookies.get(LANGUAGE_COOKIE), browser)
        known = (language for wish in asked for language in LANGUAGES if language == wish)
        self.language: Language = next(known, site.mode.language)

    def identify(self) -> None:
        """Find out whose session the cookie names, or whose link the token is from."""
        with self.site.mode.databases.open() as database:  # which never waits for nbgrader
            if self.token:
                self.viewer = self.site.holder(database, logins.digest(self.token))
            elif link := logins.session_link(database, self.session):
                self.viewer = self.site.holder(database, link)

    @property
    def learner(self) -> str:
        return self._signed_in.id

    @property
    def is_instructor(self) -> bool:
        return self.viewer is not None and self.viewer.role == "instructor"

    @property
    def is_staff(self) -> bool:
        return self.viewer is not None and self.viewer.role in ("instructor", "assistant")

    @property
    def is_fetch(self) -> bool:
        """Whether a page's script made the request, and not the browser itself."""
        return "x-fetch" in self.request.headers

    @property
    def csrf(self) -> str:
        """The token in every form. Only a holder of the cookie can work it out."""
        return hmac.new(self.session.encode(), b"csrf", "sha256").hexdigest()

    @property
    def notice(self) -> Notice | None:
        """What the action that led to this page did."""
        return self.site.notices.get((self.session, self.request.query_params.get("done", "")))

    @property
    def edited(self) -> dict[str, str]:
        """The form's fields, without those that equal their `was:` field from the page.

        Saving only these keeps a form in an old tab from undoing later changes.
        """
        own = (
            name for name in self.form if name != "csrf" and not name.startswith(("was:", "seen:"))
        )
        return {n: self.form[n].strip() for n in own if self.form[n] != self.form.get(f"was:{n}")}

    @cached_property
    def database(self) -> Database:
        return self.site.mode.open_database()

    @cached_property
    def store(self) -> Store:
        return Store(self.database, self.learner, self.is_withheld)

    @cached_property
    def study(self) -> Study:
        return Study(self.library, self.store, withheld=self.withheld_banks)

    @cached_property
    def library(self) -> Library:
        self.site.library.refresh()
        return self.site.library

    @cached_property
    def withheld_banks(self) -> set[str]:
        return self.site.mode.withheld_banks(self.database, self._signed_in, self.library)

    @cached_property
    def graded_quizzes(self) -> dict[str, tuple[Release, Result]]:
        """The viewer's graded quizzes by bank, each with what they may see of their result."""
        found = self.site.mode.graded_quizzes(self.database, self._signed_in)
        return {release.bank: (release, as_shown(result, now())) for release, result in found}

    @cached_property
    def assignment_names(self) -> list[str]:
        """The assignments that the viewer may open."""
        return self.site.mode.assignments(self.database, self._signed_in)

    @cached_property
    def results(self) -> dict[str, Result]:
        """The viewer's result for each of those, without what is withheld from them."""
        found = self.site.mode.results(self.database, self._signed_in, self.assignment_names)
        return {name: as_shown(result, now()) for name, result in found.items()}

    @cached_property
    def progress(self) -> Progress:
        return progress(
            self.site.course, self.study.banks, self.store.history(), now(), self.results
        )

    def assignment(self, name: str) -> Assignment:
        if name not in self.assignment_names:
            raise Refusal(404)
        return self.site.course.assignment(name)

    def result(self, name: str) -> Result:
        """Read the viewer's result afresh, with nothing withheld. Show it through `as_shown`."""
        self.assignment(name)
        return self.site.mode.results(self.database, self._signed_in, [name])[name]

    def is_withheld(self, name: str) -> bool:
        """Whether the viewer may not be told, for now, what is wrong with their work."""
        result = self.results.get(name)
        return not result or feedback_shown(result.policy, now()) != "full"

    @property
    def _signed_in(self) -> Viewer:
        assert self.viewer, "AuthMiddleware lets no stranger through"
        return self.viewer

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        response = HTMLResponse(render(self, template, values), status)
        if "lang" in self.request.query_params:
            self.set_cookie(response, LANGUAGE_COOKIE, self.language)
        return response

    def refuse(self, status: int, message: Text) -> Response:
        if self.is_fetch:
            return JSONResponse({"error": message[self.language]}, status)
        return self.page("refusal.html", status, code=status, message=message)

    def set_cookie(self, response: Response, name: str, value: str, seconds: int = YEAR) -> None:
        secure = self.site.url.startswith("https:")
        response.set_cookie(name, value, seconds, httponly=True, samesite="lax", secure=secure)

    def close(self) -> None:
        """Close the database. It is opened again if it is needed."""
        if database := vars(self).pop("database", None):
            database.close()


async def _current(request: Request) -> RequestContext:
    """Check a form's token. Every route takes a `CurrentContext`, so none goes without."""
    context: RequestContext = request.state.context
    context.request = request  # unlike the middleware's, this one can read the body
    if request.method == "POST" and context.viewer and not context.token:
        form = await request.form()
        sent = request.headers.get("x-csrf") or form.get("csrf")
        if not hmac.compare_digest(str(sent).encode(errors="replace"), context.csrf.encode()):
            raise Refusal(403, FORGED)
        context.form = {
            name: unix_lines(text) for name, text in form.items() if isinstance(text, str)
        }
    return context


CurrentContext = Annotated[RequestContext, Depends(_current)]
