"""What the solution needs and does in one test, which sets what a student may need and do."""

from typing import NamedTuple

from nearbayes.course import Assignment, Course
from nearbayes.grading.apart.proxy import StudentProxy
from nearbayes.grading.checks import Scoring
from nearbayes.grading.loading import Load, LoadedSubmission, read_solution
from nearbayes.locale import tr
from nearbayes.sandbox import wire
from nearbayes.sandbox.protocol import Permission
from nearbayes.text import COMMA, Text

TIMES_SLOWER, TIMES_LARGER = 10, 4
# The limits under which the solution itself is measured.
SOLUTION_SECONDS, SOLUTION_BYTES = 120.0, 2**28
_LEAST_PRINTING = 100_000


_RENAMED = tr(
    "{function} has renamed parameters: {names}. It costs nothing, but keep the given names, "
    "since other code may pass arguments by name."
)


class Usage(NamedTuple):
    """What the solution used in one test. Left empty, it gives the default limits."""

    seconds: float = 0.0
    largest_reply: int = 0
    permissions: frozenset[Permission] = frozenset()
    printed: int = 0

    @classmethod
    def of(cls, proxy: StudentProxy) -> "Usage":
        return cls(proxy.spent, proxy.largest, frozenset(proxy.needed), proxy.printed)

    @property
    def max_bytes(self) -> int:
        return max(wire.MAX_BYTES, TIMES_LARGER * self.largest_reply)

    @property
    def printing(self) -> int:
        return _LEAST_PRINTING + TIMES_LARGER * self.printed

    def time_limit(self, assignment: Assignment, rules: Scoring, least: float = 1.0) -> float:
        """The author's limit, or else a multiple of the solution's time.

        That is never below the share `least` of the default limit.
        """
        if rules.seconds or assignment.seconds_stated:
            return rules.seconds or assignment.seconds
        return max(least * assignment.seconds, TIMES_SLOWER * self.seconds)


def load_solution(course: Course, assignment: Assignment, load: Load) -> LoadedSubmission:
    return load(read_solution(course, assignment))


def renaming_notes(renamed: dict[str, dict[str, str]]) -> list[Text]:
    def pairs(names: dict[str, str]) -> Text:
        shown = (pair for pair in names.items() if "".join(pair).isidentifier())
        return COMMA.join(f"{given[:40]} → {own[:40]}" for given, own in list(shown)[:9])

    return [_RENAMED.format(function=f, names=pairs(names)) for f, names in renamed.items()]
