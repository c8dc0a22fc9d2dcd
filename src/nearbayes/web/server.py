"""Chooses the site's mode, listens, and serves until it is interrupted."""

import ast
import gc
import logging
import socket
import sys
import threading
from asyncio import CancelledError
from collections.abc import Callable
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import uvicorn

from nearbayes.classroom.folder import ClassFolder
from nearbayes.course import PUBLIC_SEED, Course
from nearbayes.locale import tr
from nearbayes.sandbox.confinement import why_unconfinable
from nearbayes.store.learner import store_path
from nearbayes.store.logins import new_token, site_address
from nearbayes.text import Language, UserError
from nearbayes.web.app import create_app
from nearbayes.web.site import Site
from nearbayes.web.site_mode import SiteMode

NO_PORT = tr("Cannot listen on {host}, port {port}: {cause}. Choose another with --port or --host.")
ONLY_LOOPBACK = tr(
    "Homework cannot be confined here ({reason}), so the site is served to this computer only. "
    "Leave out --host and --url."
)
IN_THE_CLEAR = tr(
    "Sign-in links are passwords, and plain HTTP shows them to others on the network. Put an HTTPS "
    "proxy in front, and give its address as --url. On a network that you trust, pass --insecure."
)
UNCONFINED = tr(
    "A class is served only where homework can be confined, and here it cannot: {reason}."
)


def choose_mode(folder: Path, course: Callable[[], Course], language: Language) -> SiteMode:
    """Return the mode for the class whose folder this is, or else for one learner."""
    class_folder, reason = ClassFolder.find(folder), why_unconfinable()
    if not class_folder:
        return SiteMode(course(), store_path(), PUBLIC_SEED, reason is None, language)
    if reason:
        raise UserError(UNCONFINED.format(reason=reason))
    from nearbayes.web.class_mode import ClassMode

    return ClassMode(class_folder)


def serve(
    mode: SiteMode,
    host: str,
    port: int,
    url: str | None,
    announce: Callable[[str], None],
    insecure: bool = False,
) -> None:
    """Serve the site. `announce` gets the owner's sign-in link as soon as it can be opened."""
    if not mode.confined and (url or not is_loopback(host)):
        raise UserError(ONLY_LOOPBACK.format(reason=why_unconfinable()))
    url = url and site_address(url)
    if mode.is_class and not insecure and _is_in_the_clear(host, url):
        raise UserError(IN_THE_CLEAR)
    with _listen(host, port) as listener:
        token = new_token()
        address = url or _own_address(host, listener.getsockname()[1])
        site = Site(mode, address, token)
        # No access log: it would hold every sign-in link. No proxy headers: nothing relies on them.
        config = uvicorn.Config(
            create_app(site),
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            ws="none",
            loop="asyncio",  # uvloop accepts one connection a turn, which would mislead `Clock`
            timeout_keep_alive=60,
            timeout_graceful_shutdown=2,
        )
        logging.getLogger("uvicorn.error").addFilter(_is_not_about_stopping)
        gc.freeze()  # so that no request waits while the collector searches the modules
        gc.set_threshold(700)  # Python's own. That of a short command makes rare, long pauses
        make_parsing_thread_safe()
        if mode.is_class:
            _allow_many_connections()
        announce(site.link(token))
        uvicorn.Server(config).run([listener])


def _is_in_the_clear(host: str, url: str | None) -> bool:
    if url and url.startswith("https:"):
        return False
    return not (is_loopback(host) and (not url or is_loopback(urlsplit(url).hostname or "")))


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def make_parsing_thread_safe() -> None:
    """Before Python 3.11.8, two threads in `ast.parse` can raise a SystemError (gh-106905)."""
    parse, lock = ast.parse, threading.RLock()

    def one_at_a_time(*arguments: Any, **options: Any) -> Any:
        with lock:
            return parse(*arguments, **options)

    if sys.version_info < (3, 11, 8):
        ast.parse = one_at_a_time


def _allow_many_connections() -> None:
    """Raise the limit on open files, which is often 1,024. A browser keeps several open."""
    import resource  # a class is served only on Linux

    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def _is_not_about_stopping(record: logging.LogRecord) -> bool:
    """Stopping cancels the requests that wait for a score or a run, and that is no error."""
    is_cancelled = record.exc_info and isinstance(record.exc_info[1], CancelledError)
    return not (is_cancelled or "graceful shutdown" in str(record.msg))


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
