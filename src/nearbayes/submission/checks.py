"""Takes the checks that a notebook was handed out with out of a student's code."""

import ast
import re
from contextlib import suppress
from functools import lru_cache

from nearbayes.course import Assignment, Course
from nearbayes.course.handout import notebook_cells
from nearbayes.text import UserError

_CHECKER = r"#.*\ndef check_example\(call, wanted\):\n(?:(?: .*)?\n)*check_example\.mistakes = .*"
_CALL = r"""(?P<call>check_example\((?:["'].*|\n(?:    .*\n)+)\))"""


def without_checks(source: str, course: Course, assignment: Assignment) -> str:
    """Remove the checker, each untouched check cell, and the calls in an edited one."""
    if "check_example(" not in source:
        return source
    return _checks(course, assignment).sub(
        lambda found: "" if _is_ours(found) else found[0], source
    )


def _is_ours(found: re.Match[str]) -> bool:
    """Whether a match holds none of the student's code, and cuts no statement in two."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        return not found["call"] or len(ast.parse(found["call"]).body) == 1
    return False


@lru_cache(256)
def _checks(course: Course, assignment: Assignment) -> re.Pattern[str]:
    cells: list[str] = []
    with suppress(UserError):  # a solution that is being edited must not take the editor away
        cells = [c.source for c in notebook_cells(course, assignment, "en") if c.role == "check"]
    patterns = [re.escape(cell) for cell in cells if "check_example(" in cell]
    return re.compile(rf"^(?:{'|'.join([*patterns, _CHECKER, _CALL])})$\n?", re.M)
