"""What every request passes before its body is read: who sent it, how large, and how often."""

from anyio import to_thread
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nearbayes.text import Text, UserError
from nearbayes.web.refusal import UNREADABLE, Refusal
from nearbayes.web.site import Site
from nearbayes.web.visit import FORGED, Visit

MAX_FORM_BYTES = 2**20
MAX_FILE_BYTES = 50 * 2**20
HEADERS = {
    # Styles may be inline because feedback carries its own. Scripts may not.
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
}
STRANGER = Text(
    "Open your personal sign-in link to continue. In a class, your instructor gives it to you. "
    "On your own computer, nearbayes serve prints it.",
    "请打开你的专属登录链接。班级里由教师发放；在自己的电脑上，nearbayes serve 会打印出链接。",
)
TOO_LARGE = Text(
    "That is too large. A file may have {file} MB, and a form {form} MB. "
    "Clearing a notebook's outputs makes it smaller.",
    "内容太大了。文件不能超过 {file} MB，表单不能超过 {form} MB。清除笔记本的输出可以让它变小。",
).format(file=MAX_FILE_BYTES >> 20, form=MAX_FORM_BYTES >> 20)


class Gate:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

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

        request.state.visit = visit = Visit(request, self._site)
        try:
            if not static:
                await self._admit(visit)
        except UserError as error:
            app = visit.refuse(error.status if isinstance(error, Refusal) else 503, error.text)
        return await app(scope, receive, send_with_headers)

    async def _admit(self, visit: Visit) -> None:
        request, site = visit.request, self._site
        path, headers = request.scope["path"], request.headers
        if visit.token:
            visit.person = await to_thread.run_sync(site.identify, visit.token)
        if visit.person:
            site.rates.count("lab" if path.startswith("/labs/") else "request", visit.learner)
        elif path != "/signin":
            count_stranger(visit)
            raise Refusal(401, STRANGER)
        if request.method == "POST" and headers.get("sec-fetch-site") in (
            "cross-site",
            "same-site",
        ):
            raise Refusal(403, FORGED)
        if "transfer-encoding" in headers:  # browsers always state a form's length
            raise Refusal(411, UNREADABLE)
        limit = MAX_FORM_BYTES + (MAX_FILE_BYTES if path.endswith("/upload") else 0)
        if int(headers.get("content-length", 0)) > limit:
            raise Refusal(413, TOO_LARGE)


def count_stranger(visit: Visit) -> None:
    client = visit.request.client
    visit.site.rates.count("stranger", client.host if client else "")
