"""`hint`: a task's hints, one more each time."""

from typing import TYPE_CHECKING

import click

from nearbayes.cli.settings import Settings
from nearbayes.course import Assignment, Course, Task
from nearbayes.locale import tr

if TYPE_CHECKING:
    from nearbayes.store.learner import Store

_HINT = tr("Hint {number} of {count}: {hint}")
_NONE = tr("{task} has no hints. Read its docstring again.")
_WHICH = tr("This is {task} of {name}. For another assignment's, write ASSIGNMENT/{task}.")


@click.command()
@click.argument("name", metavar="TASK")
@click.pass_obj
def hint(settings: Settings, name: str) -> None:
    """Show a task's next hint.

    Where two assignments have a task of one name, write ASSIGNMENT/TASK.
    """
    from nearbayes.store import attempts
    from nearbayes.store.learner import open_store
    from nearbayes.study.hints import Hints

    language = settings.language
    with open_store() as store:
        (assignment, task), *others = _candidates(settings.course, store, name)
        latest = attempts.report(
            store.database, next(reversed(store.attempts(assignment.name)), None)
        )
        hints = Hints(store, assignment.name, task, latest)
        is_new = hints.take_next()
    if others:
        click.secho(_WHICH.format(task=task.name, name=assignment.name)[language], dim=True)
    if not hints.texts:
        click.echo(_NONE.format(task=name)[language])
    for number, text in enumerate(hints.texts[: hints.taken], 1):
        line = _HINT.format(number=number, count=len(hints.texts), hint=text)
        click.secho(line[language], dim=is_new and number < hints.taken)


def _candidates(course: Course, store: "Store", name: str) -> list[tuple[Assignment, Task]]:
    """List the tasks of this name. That of the assignment which was checked last comes first."""
    found = [
        (assignment, task)
        for assignment in course.assignments.values()
        for task in assignment.tasks
        if name in (task.name, f"{assignment.name}/{task.name}")
    ]
    recency = {attempt.assignment: number for number, attempt in enumerate(store.attempts(), 1)}
    return sorted(found, key=lambda pair: -recency.get(pair[0].name, 0)) or [course.task(name)]
