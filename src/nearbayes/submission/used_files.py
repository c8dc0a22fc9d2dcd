"""Picks, from the files beside a submission, those that its code refers to."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import PurePosixPath

from nearbayes.course.layout import LOADED_UNASKED, is_test_file

# Half of what a worker's folder may hold, so that the code can still write.
MAX_BYTES, MAX_FILES = 32 * 2**20, 200
_LOADS_CODE = re.compile(r"^.*(?:import|\.py\b).*$", re.M)


def used_files(code: str | None, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return the files and folders that the code names, and those that these name in turn.

    The rest stays out of the worker, so that it can change neither a report nor its cost. With no
    `code`, all are returned that fit. What Python or pytest would load unasked never is.
    """
    unused: dict[str, list[str]] = defaultdict(list)
    for path in sorted(files, key=lambda path: (not path.endswith(".py"), path)):
        if not is_test_file(path, LOADED_UNASKED):
            unused[path.partition("/")[0]].append(path)
    used: dict[str, bytes] = {}
    room, sources = MAX_BYTES, [code or ""]
    for source in sources:
        imports = "\n".join(_LOADS_CODE.findall(source)) if unused else ""
        named = [n for n in unused if _names(imports if n.endswith(".py") else source, n)]
        for name in list(unused) if code is None else named:
            for path in unused.pop(name):
                if len(files[path]) <= room and len(used) < MAX_FILES and _fits(path, used):
                    used[path] = files[path]
                    room -= len(files[path])
                    if path.endswith(".py"):
                        sources.append(files[path].decode(errors="replace"))
    return used


def _names(text: str, file: str) -> bool:
    stem = PurePosixPath(file).stem.rstrip("0123456789") or file  # as in f"part{n}.csv"
    return stem in text and bool(re.search(rf"(?<!\w){re.escape(stem)}\d*(?!\w)", text))


def _fits(path: str, used: Mapping[str, bytes]) -> bool:
    """Whether none of the path's folders is already used as a file."""
    return not any(str(folder) in used for folder in PurePosixPath(path).parents)
