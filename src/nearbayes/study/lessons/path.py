"""The order in which a learner is led through a course: lesson, lab, assignment, quiz."""

from collections.abc import Collection, Iterable, Mapping
from typing import Literal

from msgspec import Struct

from nearbayes.labs.listing import Lab
from nearbayes.study.lessons import Lesson
from nearbayes.study.progress import Progress


class PathStep(Struct, frozen=True):
    """One thing to do. A `closed` assignment takes no more work, so the path passes it by."""

    kind: Literal["lesson", "lab", "assignment", "quiz"]
    name: str
    begun: bool
    done: bool
    closed: bool = False


def steps_of(
    lesson: Lesson,
    labs: Iterable[Lab],
    progress: Progress,
    visits: Collection[str],
    closed: Collection[str] = (),
) -> list[PathStep]:
    """Return a lesson and what goes with it, leaving out an assignment that is not released.

    A lesson or lab is done once it has been opened: `visits` has it as `lesson/NAME` or `lab/NAME`.
    """
    seen = f"lesson/{lesson.name}" in visits
    steps = [PathStep("lesson", lesson.name, seen, seen)]
    for lab in (lab for lab in labs if lesson.name in lab.assignments):
        seen = f"lab/{lab.name}" in visits
        steps.append(PathStep("lab", lab.name, seen, seen))
    steps += [
        PathStep("assignment", a.name, a.begun, a.score >= a.max_score, a.name in closed)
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
    return next((s for s in steps[next(begun, 0) :] if not (s.done or s.closed)), None)


def current(path: Mapping[str, list[PathStep]]) -> str | None:
    """Return the name of the lesson to go on with, given the steps of each.

    One whose assignment has been begun comes first, and then one whose assignment is open.
    """

    def rank(name: str) -> tuple[bool, bool]:
        work = [step for step in path[name] if step.kind == "assignment" and not step.closed]
        return not any(step.begun for step in work), not work

    return min((name for name, steps in path.items() if next_step(steps)), key=rank, default=None)
