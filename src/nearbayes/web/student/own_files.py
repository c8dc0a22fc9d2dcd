"""Reads a learner's earlier uploads: their code, and the files that go with their new work."""

import re
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath

from nearbayes.course.layout import is_tooling
from nearbayes.course.notebooks.source import Source
from nearbayes.files.text import decode
from nearbayes.store import attempts
from nearbayes.store.database import Database
from nearbayes.store.records import Attempt
from nearbayes.submission.notebooks.handed_in import handed_in
from nearbayes.submission.pick import MAX_CANDIDATES, read_files
from nearbayes.submission.reader import MAX_CODE_BYTES, source_suffix
from nearbayes.submission.used_files import used_files
from nearbayes.text import UserError
from nearbayes.web.request.context import RequestContext

_WRITES_A_FILE = re.compile(rb"%%(?:write)?file\b")


def own_files(context: RequestContext, name: str, code: str) -> dict[str, bytes]:
    """Return the files that the code names, from the last attempt that had more than one.

    If the homework is a folder, they are all the files and modules of the last attempt at it.
    """
    assignment = context.assignment(name)
    for attempt in reversed(context.store.attempts(name)):
        files = attempts.files(context.database, attempt)
        if assignment.modules:
            if (work := read_files("", files, assignment)).modules:
                modules = (module for module in work.modules if module.path in assignment.modules)
                return work.used_files | {m.path: m.text.encode(errors="replace") for m in modules}
        elif len(files) > 1 or any(map(_WRITES_A_FILE.search, files.values())):
            work = read_files("", files, assignment)
            return used_files(code, work.files | work.written_files)
    return {}


def listings(database: Database, attempt: Attempt) -> dict[str, str]:
    """Return an attempt's code by file, the graded code first. A notebook's is under no name."""
    source = attempts.source(database, attempt)
    texts = {
        path: decode(data).replace("\r\n", "\n")
        for path, data in attempts.files(database, attempt).items()
        if path.endswith(".py") and len(data) <= MAX_CODE_BYTES and not is_tooling(path)
    }
    first = next((path for path in texts if texts[path] and source.startswith(texts[path])), "")
    shown = {first: texts.get(first, source)} | dict(islice(texts.items(), MAX_CANDIDATES))
    return {path: text for path, text in shown.items() if text}


def with_earlier_files(
    source_folder: Path, earlier: dict[str, bytes], upload: dict[str, bytes]
) -> dict[str, bytes]:
    """Add one uploaded file to the earlier ones, since an assignment may have several notebooks.

    A notebook takes the place of the earlier copies of it, whatever they were called.
    """

    def copy_of(path: str, data: bytes) -> set[str]:
        is_notebook = source_suffix(path) == ".ipynb"
        return set(handed_in(source, {path: data}, "").copies) if is_notebook else set()

    ((name, data),), replaced = upload.items(), []
    with suppress(UserError):  # a source that is being edited must not stop a submission
        source = Source(source_folder, as_released=True)
        original = copy_of(name, data)
        replaced = [path for path in earlier if original & copy_of(path, earlier[path])]
    folder = min((PurePosixPath(path).parent for path in replaced), default=PurePosixPath())
    kept = {path: earlier[path] for path in earlier if path not in replaced}
    return kept | {str(folder / name): data}
