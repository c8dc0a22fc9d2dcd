"""One of the site's grading processes."""

from typing import TypeVar

from nearbayes.classroom.added_cells import open_class_grader
from nearbayes.classroom.sources import grader_version
from nearbayes.course import Course
from nearbayes.grading.pool import Graders, Job, Pool
from nearbayes.web.site_mode import SiteMode

T = TypeVar("T")


class Worker:
    """One grading process. It starts on first use, and again if it dies or a grader is edited."""

    def __init__(self, mode: SiteMode) -> None:
        self._mode = mode
        self._pool: Pool | None = None
        self._versions: dict[str, str] = {}
        self._names: list[str] = []

    def version(self, name: str) -> str:
        return grader_version(self._mode.course, name, self._mode.seed)

    def run(self, name: str, job: Job[T]) -> T:
        mode = self._mode
        if any(self.version(loaded) != version for loaded, version in self._versions.items()):
            self.close()
        if name not in self._versions:
            if self._pool and name not in self._names:
                self.close()
            self._versions[name] = self.version(name)
        if not (pool := self._pool):
            course = Course(*mode.course.roots)
            self._names = course.names
            graders = Graders(course, mode.seed, mode.confined, course.roots, open_class_grader)
            self._pool = pool = Pool(graders, 1)
        try:
            return pool.run(name, job)
        except Exception:
            self.close()
            raise

    def close(self) -> None:
        pool, self._pool, self._versions = self._pool, None, {}
        if pool:
            pool.close()
