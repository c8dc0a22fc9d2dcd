"""The order in which a learner is led through a course: lesson, lab, assignment, quiz."""

from collections.abc import Collection, Mapping
from typing import Literal

from msgspec import Struct

from nearbayes.learning.lessons import Lesson
from nearbayes.learning.progress import Progress


class PathStep(Struct, frozen=True):
    kind: Literal["lesson", "lab", "assignment", "quiz"]
    name: str
    begun: bool
    done: bool


def steps_of(lesson: Lesson, progress: Progress, visits: Collection[str]) -> list[PathStep]:
    """Return a lesson and what goes with it, leaving out an assignment that is not released.

    A lesson or lab is done once it has been opened: `visits` has it as `lesson/NAME` or `lab/NAME`.
    """
    seen = f"lesson/{lesson.name}" in visits
    steps = [PathStep("lesson", lesson.name, seen, seen)]
    for lab in lesson.labs:
        seen = f"lab/{lab}" in visits
        steps.append(PathStep("lab", lab, seen, seen))
    steps += [
        PathStep("assignment", a.name, a.begun, a.score >= a.max_score)
        for a in progress.assignments
        if a.name == lesson.name
    ]
    banks = {bank.id: bank for bank in progress.banks}
    for bank in (banks[id] for id in lesson.quizzes if id in banks):
        steps.append(PathStep("quiz", bank.id, bank.answered > 0, bank.answered == bank.total))
    return steps


def next_step(steps: list[PathStep]) -> PathStep | None:
    """Return the first open step. Whoever has begun the assignment is not sent back to read."""
    begun = (n for n, step in enumerate(steps) if step.kind == "assignment" and step.begun)
    return next((step for step in steps[next(begun, 0) :] if not step.done), None)


def current(path: Mapping[str, list[PathStep]]) -> str | None:
    """Return the name of the lesson to go on with, given the steps of each.

    An unfinished assignment that has been begun comes first, and then one that is released.
    """

    def rank(name: str) -> int:
        assignment = next((step for step in path[name] if step.kind == "assignment"), None)
        return 2 if assignment is None and released else 0 if assignment and assignment.begun else 1

    released = any(step.kind == "assignment" for steps in path.values() for step in steps)
    return min((name for name, steps in path.items() if next_step(steps)), key=rank, default=None)
