"""Sums up a class's reports for staff: shared mistakes, missing tests and held tasks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from nearbayes.course import Assignment
from nearbayes.locale import tr
from nearbayes.report import Example, Report, TaskResult
from nearbayes.text import COMMA, SPACE, Text

MISSING_TESTS_SHOWN = 3


class MistakeGroup(Struct, frozen=True):
    """The students who made one mistake. `mistake` is None if it is known by behaviour alone."""

    tasks: tuple[str, ...]
    mistake: str | None
    students: tuple[str, ...]
    explanation: Text
    example: Example | None

    @property
    def heading(self) -> Text:
        many = tr("{n} students, same mistake in {tasks}")
        said = many if len(self.students) > 1 else tr("1 student's mistake in {tasks}")
        heading = said.format(n=len(self.students), tasks=COMMA.join(self.tasks))
        return Text.verbatim(": ").join(filter(None, [heading, self.mistake]))


class MissingTest(Struct, frozen=True):
    """A call on which work that passes the task's tests differs from the solution."""

    task: str
    students: tuple[str, ...]
    example: Example

    @property
    def line(self) -> Text:
        said = tr("A test is missing in {task}: {example}   (students who pass without it: {n})")
        return said.format(task=self.task, example=example_line(self.example), n=len(self.students))


def missing_tests(reports: Iterable[Report]) -> list[MissingTest]:
    """Give each student to the smallest call that their task gets wrong. List the commonest."""
    found: dict[tuple[str, str], dict[str, Example]] = defaultdict(dict)
    for report in reports:
        for task in report.tasks:
            for gap in task.gaps:
                found[task.name, gap.call][report.student] = gap
    tests, covered = [], set[tuple[str, str]]()
    for name, call in sorted(found, key=lambda key: (len(key[1]), key)):
        gaps = found[name, call]
        if any((name, student) not in covered for student in gaps):
            covered |= {(name, student) for student in gaps}
            tests.append(MissingTest(name, tuple(sorted(gaps)), gaps[min(gaps)]))
    return sorted(tests, key=lambda test: -len(test.students))[:MISSING_TESTS_SHOWN]


def held_lines(reports: Iterable[Report]) -> Iterator[Text]:
    """Give the evidence against each held task. It can show hidden inputs, so it is for staff."""
    said = tr("{student}: {task} is held. {evidence}")
    for report in reports:
        for task in report.tasks:
            if task.is_held:
                yield said.format(student=report.student, task=task.name, evidence=task.evidence)


def timeout_line(count: int, assignment: Assignment) -> Text:
    """Say how many submissions ran out of time, and how to allow more."""
    if assignment.runner == "cells":
        setting, file = "Execute.timeout", "nbgrader_config.py"
    else:
        setting, file = "seconds", f"assignments/{assignment.name}.yaml"
    said = tr("Submissions that ran out of time: {n}. To allow more, set `{setting}` in {file}.")
    return said.format(n=count, setting=setting, file=file)


def example_line(example: Example) -> Text:
    outcomes = (SPACE.join([label, value]) for label, value in example.outcomes())
    return Text.verbatim("   ").join([example.call, *outcomes])


def mistake_groups(reports: Iterable[Report]) -> list[MistakeGroup]:
    """Group one assignment's failures by their name or else their behaviour, largest group first.

    Where the very same students fail several tasks alike, that is one group. Tasks that were
    not attempted are left out.
    """
    alike: dict[tuple[str, str | None, str], dict[str, TaskResult]] = defaultdict(dict)
    for report in reports:
        for task in report.tasks:
            if task.needs_work and task.status != "missing" and (task.mistake or task.behaviour):
                behaviour = "" if task.mistake else task.behaviour
                alike[task.name, task.mistake, behaviour][report.student] = task
    groups: dict[tuple[str | None, tuple[str, ...]], MistakeGroup] = {}
    for (name, mistake, _), results in alike.items():
        students, shortest = tuple(sorted(results)), min(results.values(), key=_example_length)
        example = shortest.example and replace(shortest.example, printed="")
        new = MistakeGroup((), mistake, students, shortest.explanation, example)
        group = groups.get((mistake, students), new)
        groups[mistake, students] = replace(group, tasks=(*group.tasks, name))
    return sorted(groups.values(), key=lambda group: (-len(group.students), group.students))


def _example_length(task: TaskResult) -> float:
    return len(task.example.call) if task.example else float("inf")
