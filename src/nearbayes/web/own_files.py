"""Finds the modules and data that the editor's code needs among a learner's earlier uploads."""

import re

from nearbayes.store import attempts
from nearbayes.submission.pick import read_files
from nearbayes.submission.used_files import used_files
from nearbayes.web.context import RequestContext

_WRITES_A_FILE = re.compile(rb"%%(?:write)?file\b")


def own_files(context: RequestContext, name: str, code: str) -> dict[str, bytes]:
    """Return the files that the code names, from the last attempt that had more than one."""
    for attempt in reversed(context.store.attempts(name)):
        files = attempts.files(context.database, attempt)
        if len(files) > 1 or any(map(_WRITES_A_FILE.search, files.values())):
            work = read_files("", files, context.assignment(name))
            return used_files(code, work.files | work.written_files)
    return {}
