"""Checks every request before its body is read: who sent it, its size, and its sender's rate."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote
from weakref import WeakValueDictionary

from starlette.datastructures import URL, MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nearbayes.locale import tr
from nearbayes.store.records import now
from nearbayes.text import UserError
from nearbayes.web.request.context import FORGED, RequestContext
from nearbayes.web.request.refusal import UNREADABLE, Refusal, without_paths
from nearbayes.web.site import Site

MAX_FORM_BYTES = 2**20
MAX_FILE_BYTES = 50 * 2**20
MAX_DOWNLOAD_BYTES = 500 * 2**20  # a whole class's work, which only the instructor may send
HEADERS = {
    # Styles may be inline because feedback carries its own. Scripts may not.
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
}
STRANGER = tr(
    "Open your personal sign-in link to continue. In a class, your instructor gives it to you. "
    "On your own computer, nearbayes serve prints it."
)
DEAD_LINK = tr(
    "This link is incomplete, or has been replaced or revoked. Ask your instructor for a new one "
    "or, on your own computer, use the one that nearbayes serve printed last."
)
TOO_LARGE = tr(
    "That is too large. A file may have {file} MB, and a form {form} MB. "
    "Clearing a notebook's outputs makes it smaller."
)


class AuthMiddleware:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        # Its own, so that slow pages hold up no quiz reply, and one, as more would only contend.
        self._identifying = ThreadPoolExecutor(1)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, app = Request(scope), self._app
        static = scope["path"].startswith("/static/")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = {"cache-control": "no-cache" if static else "no-store"}
                MutableHeaders(scope=message).update(HEADERS | caching)
            await send(message)

        async def receive_and_date() -> Message:
            """Count the time that the body takes to come in, and none that we take."""
            started, message = now(), await receive()
            if message["type"] == "http.request":
                context.received += now() - started
            return message

        request.state.context = context = RequestContext(request, self._site)
        try:
            if not static:
                await self._admit(context)
            if scope["path"] != "/" and scope["path"].endswith("/"):
                # Starlette's own redirect would name our address, and not that of a proxy.
                place = URL(path=f"/{quote(scope['path'].strip('/'))}", query=request.url.query)
                app = RedirectResponse(place)
        except UserError as error:
            if not isinstance(error, Refusal):
                said = without_paths(error, self._site.mode.language)
                error = Refusal(503, said if self._site.mode.is_class else error.text)
            app = context.refuse(error.status, error.text)
        try:
            return await app(scope, receive_and_date, send_with_headers)
        finally:
            context.close()

    async def _admit(self, context: RequestContext) -> None:
        request, site = context.request, self._site
        path, headers = request.scope["path"], request.headers
        if context.session or context.token or path == "/signin":
            # A browser's requests keep their order, or an older quiz reply could replace a newer.
            async with self._turns.setdefault(context.session, asyncio.Lock()):
                await asyncio.wrap_future(self._identifying.submit(context.identify))
        if context.viewer:
            site.rates.count("lab" if path.startswith("/labs/") else "request", context.learner)
        elif path != "/signin":
            count_stranger(context)
            raise Refusal(401, DEAD_LINK if context.token else STRANGER)
        is_from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if request.method == "POST" and is_from_elsewhere:
            raise Refusal(403, FORGED)
        if "transfer-encoding" in headers:  # browsers always state a form's length
            raise Refusal(411, UNREADABLE)
        is_download = context.is_instructor and path.startswith("/class/work/")
        file = MAX_DOWNLOAD_BYTES if is_download else MAX_FILE_BYTES
        limit = MAX_FORM_BYTES + (file if path.endswith("/upload") else 0)
        if int(headers.get("content-length", 0)) > limit:
            raise Refusal(413, TOO_LARGE.format(file=file >> 20, form=MAX_FORM_BYTES >> 20))


def count_stranger(context: RequestContext) -> None:
    client = context.request.client
    context.site.rates.count("stranger", client.host if client else "")
