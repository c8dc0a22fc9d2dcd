"""Sends work to a class's site, for `nearbayes submit` and for a notebook's last cell.

This file is that cell's source, so it needs only the standard library of Python 3.8 or later.
"""

from __future__ import annotations

import getpass
import io
import json
import os
import re
import ssl
import sys
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib import request
from urllib.parse import urlencode

MAX_BYTES = 50 * 2**20
SAVE_SECONDS = 60
_CODE = (".py", ".ipynb")
_LINK = re.compile(r"(https?://[\w.:\[\]-]+)/signin\?token=([\w-]+)", re.ASCII)
_IMPORT = re.compile(r"\bfrom +\.*(\w[\w.]*) +import\b|\bimport +([\w., ]+)")
_STRING = re.compile(r"""["']([^"'\n]{1,250})(?=["'])""")
_PRESS_SAVE = """const mac = /Mac/.test(navigator.platform);
const keys = {key: "s", keyCode: 83, ctrlKey: !mac, metaKey: mac, bubbles: true};
document.body.dispatchEvent(new KeyboardEvent("keydown", keys));"""


class SubmitError(Exception):
    """Handing in cannot go on. The message names the cause, and never holds the link."""


def links_file() -> Path:
    return Path(os.environ.get("NEARBAYES_HOME") or "~").expanduser() / ".nearbayes-links"


def remembered(site: str = "") -> list[str]:
    """Return this site's link, or every site's with the one that was used last first."""
    with suppress(OSError, ValueError):
        links = links_file().read_text().split()
        return [link for link in links if not site or link.startswith(f"{site}/signin")]
    return []


def remember(site: str, *link: str) -> None:
    """Keep a site's link where only its owner can read it. Given none, forget the site's."""
    links = [*link, *(other for other in remembered() if other not in remembered(site))]
    if links == remembered():  # so that a second press never finds the file half written
        return
    with suppress(OSError):  # the work can be sent all the same
        links_file().parent.mkdir(parents=True, exist_ok=True)
        links_file().touch(0o600)
        links_file().write_text("\n".join(links))


class Client:
    """One person's connection to a site. `words` are the messages that the site cannot supply."""

    def __init__(self, link: str, words: dict[str, str], say: Callable[[str], None]) -> None:
        if not (found := _LINK.search(link)):
            raise SubmitError(words["not_a_link"])
        self.site, self._token = found.groups()
        self._link, self._words, self._say = found[0], words, say
        self.name = self._call("who")["name"]
        remember(self.site, self._link)

    def hand_in(
        self, find: Callable[[], Path], assignment: str, agrees: Callable[[], bool]
    ) -> dict[str, Any]:
        """Send the work and return its feedback. It is read again after any warning."""
        cost = ""
        while True:
            work = find()
            folder, main = (work, "") if work.is_dir() else (work.parent, work.name)
            names = {"assignment": assignment, "folder": folder.name, "main": main}
            reply = self._call("upload", self._zipped(work), cost=cost, **names)
            self._say(reply["said"])
            if not (cost := reply.get("cost", "")):
                break
            if not agrees():
                raise SubmitError(self._words["not_sent"])
        while (feedback := self._call("feedback", **reply["work"]))["is_grading"]:
            time.sleep(1)
        return feedback

    def _zipped(self, work: Path) -> bytes:
        data, room = io.BytesIO(), MAX_BYTES
        files = _with_what_it_names(work) if work.is_file() else list(_files(work))
        top = work.parent if work.is_file() or (work / "__init__.py").exists() else work
        with zipfile.ZipFile(data, "w") as archive:
            for file in sorted(files, key=lambda file: file.suffix not in _CODE):
                name = file.relative_to(top).as_posix().encode(errors="replace").decode()
                if file.stat().st_size <= room:
                    room -= file.stat().st_size
                    content = file.read_bytes().replace(self._token.encode(), b"")
                    # A bare ZipInfo has a fixed date, where a zip cannot hold that of every clock.
                    archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
                elif file == work or file.suffix in _CODE:
                    raise SubmitError(self._words["too_large"].format(file=name))
                else:
                    self._say(self._words["left_out"].format(file=name))
        return data.getvalue()

    def _call(self, route: str, data: bytes | None = None, **query: str) -> dict[str, Any]:
        opener = request.OpenerDirector()  # unlike the usual one, it follows no redirect
        for handler in (request.ProxyHandler, request.HTTPHandler, request.HTTPSHandler):
            opener.add_handler(handler())
        query["lang"] = self._words["language"]
        url = f"{self.site}/submit/{route}?{urlencode(query, errors='replace')}"
        asked = request.Request(url, data, {"Content-Type": "application/zip", "X-Fetch": "1"})
        asked.add_header("Authorization", f"Bearer {self._token}")
        try:
            with opener.open(asked, timeout=20 if route == "who" else 120) as response:
                status, body = response.status, response.read()
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            key = "certificate" if isinstance(cause, ssl.SSLCertVerificationError) else route
            raise SubmitError(self._words[key].format(site=self.site, cause=cause)) from None
        if response.headers.get_content_type() != "application/json":  # a proxy's page
            raise SubmitError(self._words[route].format(site=self.site, cause=f"HTTP {status}"))
        reply: dict[str, Any] = json.loads(body)
        if status == 401 and self._link in remembered():
            remember(self.site)
        if status != 200:
            raise SubmitError(reply.get("error", f"HTTP {status}"))
        return reply


def _with_what_it_names(main: Path) -> list[Path]:
    """List a file, and the modules and data in its folder that it or those modules name."""
    files, folder = [main], main.parent
    for file in files:
        code = "\n".join(line for line in _code(file).split("\n") if "nearbayes:submit" not in line)
        modules = re.findall(r"\w+", " ".join(map("".join, _IMPORT.findall(code))))
        for name in sorted({*modules, *(f"{m}.py" for m in modules), *_STRING.findall(code)}):
            with suppress(OSError, ValueError):  # most strings are not paths in the folder
                parts = (path := folder / name).relative_to(folder).parts
                if parts and path.resolve() == path and all(part[0] != "." for part in parts):
                    files += [found for found in _files(path) if found not in files]
    return files


def _files(path: Path) -> Iterator[Path]:
    """Yield a file or a folder's files, without links, hidden files, caches and environments."""
    if path.is_file():
        yield path
    elif path.is_dir() and not any((path / n).exists() for n in ("pyvenv.cfg", "conda-meta")):
        for child in sorted(path.iterdir()):
            if not (child.is_symlink() or child.name.startswith((".", "__pycache__", "node_mod"))):
                yield from _files(child)


def _code(file: Path) -> str:
    if file.suffix == ".ipynb":
        with suppress(ValueError, LookupError, TypeError):  # the site says what is wrong with it
            cells = json.loads(file.read_bytes())["cells"]
            return "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "code")
    return file.read_text("utf-8", "replace") if file.suffix == ".py" else ""


def run_cell(site: str, assignment: str, parts: list[str], words: dict[str, str]) -> None:
    """Hand in the notebook that is running, or its folder if that has all the work's `parts`."""
    if "ipykernel" not in sys.modules:  # the notebook has been exported as a script
        return
    ipython: Any = sys.modules["IPython"]
    agreed: set[Path] = set()

    def ask(question: str) -> str:
        answer = input(question).strip().lower()
        if len(answer) > len("yes"):  # it may be the link, which must not stay in the output
            ipython.display.clear_output()
        return answer

    def agrees(question: str = words["agree"]) -> bool:
        return ask(question) in ("y", "yes")

    def find() -> Path:
        notebook = _saved_notebook(ipython, words)
        folder = notebook.parent
        if notebook.name not in parts or not all((folder / part).is_file() for part in parts):
            return notebook  # if that is not enough, the site says what it needs
        if folder in agreed:
            return folder
        if not agrees(words["whole_folder"].format(folder=folder)):
            raise SubmitError(words["not_sent"])
        agreed.add(folder)
        return find()  # the notebook may have been edited meanwhile

    try:
        if "google.colab" in sys.modules:
            raise SubmitError(words["not_saved"])
        answer = "c"
        if links := remembered(site):
            client = Client(links[0], words, print)
            answer = ask(words["as_whom"].format(name=client.name))
        if answer == "c":
            remember(site)
            if link := getpass.getpass(words["paste"]):
                client, answer = Client(link, words, print), "y"
        if answer not in ("y", "yes"):
            raise SubmitError(words["not_sent"])
        feedback = client.hand_in(find, assignment, agrees)
        ipython.display.display(feedback["display"], raw=True)
    except (NotImplementedError, EOFError):  # nobody is there to ask, as under nbconvert
        print(words["not_sent"])
    except KeyboardInterrupt:
        print(words["stopped"])
    except (SubmitError, OSError) as error:
        print(error, file=sys.stderr)


def _saved_notebook(ipython: Any, words: dict[str, str]) -> Path:
    """Show a random code, and wait for a notebook to hold it. That one is ours, and is fresh."""
    code, deadline = os.urandom(6).hex(), time.monotonic() + SAVE_SECONDS
    folders = {Path(ipython.get_ipython().starting_dir).resolve(), Path.cwd().resolve()}
    print(words["save"].format(code=code), flush=True)
    ipython.display.display({"application/javascript": _PRESS_SAVE, "text/plain": ""}, raw=True)
    try:
        while time.monotonic() < deadline:
            time.sleep(0.5)
            for path in (path for folder in folders for path in folder.glob("[!.]*.ipynb")):
                with suppress(OSError, ValueError):  # it is being written
                    if code.encode() in (data := path.read_bytes()) and json.loads(data):
                        return path
    finally:
        ipython.display.clear_output()
    raise SubmitError(words["not_saved"])
