"""`nearbayes start`: write the assignments' stubs into a learner's folder."""

from pathlib import Path

import click

from nearbayes.cli.display import say
from nearbayes.cli.settings import Settings, quoted
from nearbayes.locale import tr

_WROTE = tr("wrote {path}")
_KEPT = tr("kept  {path} (it is already there)")
_NEXT = tr("Write your code in {path}, then run: nearbayes check {path}")


@click.command()
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@click.option("--notebook", is_flag=True, help="Jupyter notebooks instead of .py files.")
@click.pass_obj
def start(settings: Settings, folder: Path, notebook: bool) -> None:
    """Lay out the assignments.

    Files that are already there are never overwritten.
    """
    from nearbayes.course.handout import lay_out

    files = lay_out(settings.course, folder, settings.language, notebook)
    say(*((_WROTE if is_new else _KEPT).format(path=path) for path, is_new in files))
    if files:
        say(settings.with_options(_NEXT.format(path=quoted(str(files[0][0])))[settings.language]))
    else:
        say(tr("This course has no stubs. Its notebooks are handed out by `class release`."))
