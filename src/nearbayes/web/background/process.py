"""One of the site's grading processes."""

from collections.abc import Sequence
from typing import TypeVar

from nearbayes.classroom.added_cells import open_class_grader
from nearbayes.classroom.sources import grader_version
from nearbayes.course import Course
from nearbayes.grading.pool import GraderCall, Graders, Pool
from nearbayes.web.site_mode import SiteMode

T = TypeVar("T")


class GradingProcess:
    """One grading process. It starts on first use, and again if it dies or a grader is edited.

    Given a core in `cores`, it keeps to that one.
    """

    def __init__(self, mode: SiteMode, cores: Sequence[int] = ()) -> None:
        self._mode, self._cores = mode, cores
        self._pool: Pool | None = None
        self._versions: dict[str, str] = {}
        self._names: list[str] = []

    def version(self, name: str) -> str:
        return grader_version(self._mode.course, name, self._mode.seed)

    def has_loaded(self, name: str) -> bool:
        return name in self._versions

    def run(self, name: str, version: str, job: GraderCall[T]) -> T:
        """Run a job with the grader of `name`, which is at this `version` now."""
        mode, loaded = self._mode, self._versions
        if name in loaded:
            is_current = loaded[name] == version
        else:  # it may import a helper module that another grader has loaded already
            is_current = name in self._names and all(self.version(n) == loaded[n] for n in loaded)
        if not is_current:
            self.close()
        self._versions[name] = version
        if not (pool := self._pool):
            course = Course(*mode.course.roots)
            self._names = course.names
            graders = Graders(course, mode.seed, mode.confined, course.roots, open_class_grader)
            self._pool = pool = Pool(graders, 1, self._cores)
        try:
            return pool.run(name, job)
        except Exception:
            self.close()
            raise

    def close(self) -> None:
        pool, self._pool, self._versions = self._pool, None, {}
        if pool:
            pool.close()
