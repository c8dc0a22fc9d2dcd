"""Choose whom to serve, listen, and run until interrupted."""

import gc
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import uvicorn

from nearbayes.classroom.extra import require_nbgrader
from nearbayes.classroom.folder import ClassFolder
from nearbayes.course import PUBLIC_SEED, Course
from nearbayes.locale import tr
from nearbayes.sandbox.confinement import why_unconfinable
from nearbayes.store.learner import store_path
from nearbayes.store.logins import new_token
from nearbayes.text import Language, UserError
from nearbayes.web.app import create_app
from nearbayes.web.site import Site
from nearbayes.web.venue import Venue

NO_PORT = tr("Cannot listen on {host}, port {port}: {cause}. Choose another with --port or --host.")
BAD_URL = tr("--url must be an address with no path, such as https://knn.example.edu.")
UNCONFINED = tr(
    "A class is served only where homework can be confined, and here it cannot: {reason}."
)


def choose_venue(folder: Path, course: Callable[[], Course], language: Language) -> Venue:
    """The class whose folder this is, or else the learner at this computer."""
    class_folder, reason = ClassFolder.find(folder), why_unconfinable()
    if not class_folder:
        return Venue(
            course(), store_path(), PUBLIC_SEED, confined=reason is None, language=language
        )
    if reason:
        raise UserError(UNCONFINED.format(reason=reason))
    require_nbgrader()
    from nearbayes.web.class_venue import ClassVenue

    return ClassVenue(class_folder)


def serve(
    venue: Venue, host: str, port: int, url: str | None, announce: Callable[[str], None]
) -> None:
    """`announce` gets the owner's sign-in link, as soon as connections are accepted."""
    with _listen(host, port) as listener:
        token = new_token()
        address = _checked(url) if url else _own_address(host, listener.getsockname()[1])
        site = Site(venue, address, token)
        # No access log: it would hold every sign-in link. No proxy headers: nothing relies on them.
        config = uvicorn.Config(
            create_app(site),
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            ws="none",
            timeout_keep_alive=60,
            timeout_graceful_shutdown=2,
        )
        # A drag must not wait long for a thread that renders a page, nor for the collector.
        sys.setswitchinterval(0.0005)
        gc.freeze()
        announce(site.link(token))
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise UserError(NO_PORT.format(host=host, port=port, cause=cause)) from None
    # Connections inherit this. Without it, each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _own_address(host: str, port: int) -> str:
    name = socket.gethostname() if host in ("", "0.0.0.0", "::") else host
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        raise UserError(BAD_URL) from None
    if parts.scheme not in ("http", "https") or not parts.netloc or parts.path.strip("/"):
        raise UserError(BAD_URL)
    return f"{parts.scheme}://{parts.netloc}"
