"""A course's banks and lessons, and the reference solutions that questions may call."""

from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from random import SystemRandom

from nearbayes.course import Course, read_course_file
from nearbayes.locale import tr
from nearbayes.study.lessons import Lessons
from nearbayes.study.quiz.bank import Bank, Question
from nearbayes.study.quiz.draw import MAX_DRAWS, Asked, draw
from nearbayes.study.quiz.expressions import Function
from nearbayes.study.quiz.reader import parse_bank
from nearbayes.text import UserError


class Library:
    """The study material of a course. Each file is read once, so a server shares one library."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.lessons = Lessons(course)
        self._solution = cache(course.solution)
        self._stamps: list[tuple[Path, int]] = []

    @property
    def paths(self) -> list[Path]:
        files = (path for root in self.course.roots for path in sorted(root.glob("quizzes/[!.]*")))
        return [path for path in files if path.suffix.lower() in (".yaml", ".yml")]

    @cached_property
    def banks(self) -> dict[str, Bank]:
        """Every bank by id, in teaching order. Of two folders with one id, the later wins."""
        return self._read_banks()

    def refresh(self) -> None:
        """Read the banks again if a file has changed. While one is broken, the old ones stay."""
        with suppress(UserError, OSError):
            if (stamps := [(p, p.stat().st_mtime_ns) for p in self.paths]) != self._stamps:
                self.banks, self._stamps = self._read_banks(), stamps

    def _read_banks(self) -> dict[str, Bank]:
        found: dict[str, Bank] = {}
        for bank in map(course_bank, self.paths):
            other = found.get(bank.id)
            if other and Path(other.file).parent == Path(bank.file).parent:
                cause = tr("the id {id!r} is repeated from {file}. Rename one.")
                raise bank.error("$.id", cause.format(id=bank.id, file=other.file))
            found[bank.id] = bank
        return {bank.id: bank for bank in sorted(found.values(), key=lambda b: (b.order, b.id))}

    def ask(
        self,
        bank: Bank,
        question: Question,
        seed: int | None = None,
        *,
        shuffle: bool = True,
        tries: int = MAX_DRAWS,
    ) -> Asked:
        """Draw the question afresh or, given an earlier `Asked.seed`, exactly as it was."""
        seed = SystemRandom().getrandbits(52) if seed is None else seed
        return draw(bank, question, seed, self._reference, shuffle=shuffle, tries=tries)

    def _reference(self, task: str) -> Function | None:
        for assignment in self.course.assignments.values():
            if task in assignment.task_names:
                function: Function = getattr(self._solution(assignment.name), task)
                return function
        return None


def course_bank(path: Path) -> Bank:
    return parse_bank(read_course_file(path), str(path))
