"""Finds what a single file needs from the folder that it lies in.

That folder may hold anything, such as classmates' homework, so only what the code names is
taken, and never a link, a hidden file or another answer to the same assignment.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from nearbayes.course import Assignment
from nearbayes.course.imports import imported_modules
from nearbayes.files.walk import Entry, file_entry, is_hidden, is_safe_path, listed
from nearbayes.submission.pick import defined_tasks
from nearbayes.submission.reader import parse_submission, source_suffix
from nearbayes.uploads.archive import MAX_STUDENT_FILES, Contents, read_entries

_STRING = re.compile(r"""["']([^"'\n]{1,250})(?=["'])""")


def read_with_neighbours(path: Path, assignment: Assignment, data_files: bool) -> Contents:
    """Read a file with the modules that it imports and, if asked, the data files that it names."""
    contents = read_entries([file_entry(path)])
    unread = list(contents.by_path.items())
    seen = {path.name}
    while unread and len(contents.files) < MAX_STUDENT_FILES:
        source = parse_submission("", *unread.pop(), assignment).source
        for name in sorted({*_modules(source), *(_strings(source) if data_files else ())} - seen):
            seen.add(name)
            found = read_entries(_entries(path.parent, name), unzip=False)
            if not any(_is_answer(*file, assignment) for file in found.by_path.items()):
                contents.files |= found.files
                contents.skipped += found.skipped
                unread += [file for file in found.by_path.items() if file[0].endswith(".py")]
    return contents


def _modules(source: str) -> Iterator[str]:
    for module in imported_modules(source):
        yield from (f"{module.partition('.')[0]}.py", module.partition(".")[0])


def _strings(source: str) -> Iterator[str]:
    return (text.removeprefix("./").rstrip("/") for text in _STRING.findall(source))


def _entries(folder: Path, name: str) -> list[Entry]:
    parts = tuple(name.split("/"))
    path = folder.resolve().joinpath(*parts)
    try:
        if not is_safe_path(parts) or any(map(is_hidden, parts)) or path.resolve(True) != path:
            return []
    except (OSError, RuntimeError, UnicodeError):
        return []
    if not path.is_dir():
        return [file_entry(path).at(*parts)]
    with listed(path) as entries:
        return [entry.at(*parts, *entry.parts) for entry in entries]


def _is_answer(name: str, data: bytes, assignment: Assignment) -> bool:
    if not source_suffix(name):
        return False
    work = parse_submission("", name, data, assignment)
    return defined_tasks(work, assignment) > len(assignment.tasks) / 2
