"""Groups a class's failures, so that an instructor reads each mistake once."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from nearbayes.locale import tr
from nearbayes.report import Example, Report, TaskResult
from nearbayes.text import COMMA, Text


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
