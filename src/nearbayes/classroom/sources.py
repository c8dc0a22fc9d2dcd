"""Lists the files that decide an assignment's scores, and digests them into a grader's version."""

import hashlib
import os
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from nearbayes.course import Course
from nearbayes.course.layout import SETTINGS_FILES, is_test_file
from nearbayes.course.notebooks.config import config_files
from nearbayes.course.notebooks.released import released_cells

PACKAGE = Path(__file__).parents[1]
GRADING_PACKAGES = ("files", "course", "submission", "uploads", "sandbox", "grading")


def engine_files(*parts: str) -> list[Path]:
    """List the modules in these subpackages, or in all, without the course that a wheel holds."""
    found = (
        path
        for part in parts or (".",)
        for pattern in ("*.py", "*.mo")
        for path in (PACKAGE / part).rglob(pattern)
    )
    return sorted(path for path in found if not path.is_relative_to(PACKAGE / "content"))


def course_files(course: Course, assignment: str) -> list[Path]:
    """List the assignment's own files, and whatever under `graders/` is not another's."""
    layout = course.layout(assignment)
    graders, others = layout.root / "graders", set(course.names) - {assignment}
    solutions = layout.root / "solutions" / (assignment if layout.is_folder else "")
    own = {course.settings_path(assignment), course.stub_path(assignment)}
    own |= {solutions / path for path in layout.solution}
    own |= {*paths_under(course.handout_folder(assignment))}
    # A test file that is named after another assignment is this one's too if it imports it.
    tests = course.assignment(assignment).test_files if layout.solution else ()
    own |= {layout.grader_folder / path for path in SETTINGS_FILES}
    own |= {graders / path for path in tests if "/" not in path and is_test_file(path)}
    theirs = set(map(course.mistakes_path, others))
    prefixes = tuple(f"test_{name}_" for name in others if not assignment.startswith(name))
    for path in graders.glob("[!.]*"):
        is_anothers = path.stem.removeprefix("test_") in others or path.name.startswith(prefixes)
        if path.is_dir() and path.name not in (*others, "__pycache__"):
            own |= {*paths_under(path)}
        elif not (is_anothers and is_test_file(path.name)):
            own.add(path)
    return sorted(filter(Path.is_file, own - theirs))


def paths_under(folder: Path) -> list[Path]:
    """List a folder's files, without hidden ones and Python's caches."""
    found: list[Path] = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and name != "__pycache__"]
        found += (Path(parent, name) for name in files if name[0] != ".")
    return sorted(filter(Path.is_file, found))


def grader_version(course: Course, assignment: str, seed: int) -> str:
    """Return a digest of everything but the work itself that could change a report."""
    paths = course_files(course, assignment)
    places = [path.relative_to(course.root_of(assignment)).as_posix() for path in paths]
    for root in course.roots:
        paths += [*paths_under(root / "source" / assignment), *config_files(root)]
    released = released_cells(course.roots[-1] / "source" / assignment)
    parts = seed, _engine_version(), digest_of(paths), places, released
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def digest_of(paths: Iterable[Path]) -> str:
    """Return a digest of the names and contents of those of the files that exist."""
    digest = hashlib.sha256()
    for path in paths:
        try:
            status = path.stat()
            digest.update(_file_digest(path, status.st_ctime_ns, status.st_size))
        except OSError:
            continue
    return digest.hexdigest()


@cache
def _engine_version() -> str:
    return digest_of(engine_files(*GRADING_PACKAGES))


@lru_cache(4096)
def _file_digest(path: Path, *status: int) -> bytes:
    return hashlib.sha256(ascii(path.name).encode() + path.read_bytes()).digest()
