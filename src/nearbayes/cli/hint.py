import click

from nearbayes.cli.settings import Settings
from nearbayes.locale import tr

_HINT = tr("Hint {number} of {count}: {hint}")
_NONE = tr("{task} has no hints. Its docstring says it all.")


@click.command()
@click.argument("name", metavar="TASK")
@click.pass_obj
def hint(settings: Settings, name: str) -> None:
    """Show a task's next hint."""
    from nearbayes.store.learner import open_store

    _, task = settings.course.task(name)
    if not task.hints:
        click.echo(_NONE.format(task=name)[settings.language])
        return
    with open_store() as store:
        asked = store.next_hint(name)
    for number, text in enumerate(task.hints[: asked + 1], 1):
        line = _HINT.format(number=number, count=len(task.hints), hint=text)
        click.secho(line[settings.language], dim=number <= asked < len(task.hints))
