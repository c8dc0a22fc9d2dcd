from pathlib import Path

import click

from nearbayes.cli.settings import Settings
from nearbayes.locale import tr
from nearbayes.text import UserError

_WROTE = tr("wrote {path}")
_KEPT = tr("kept  {path} (it is already there)")
_NEXT = tr("Fill in the functions in {path}, then run: nearbayes check {path}")


@click.command()
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@click.option("--notebook", is_flag=True, help="Jupyter notebooks instead of .py files.")
@click.pass_obj
def start(settings: Settings, folder: Path, notebook: bool) -> None:
    """Lay out the assignments.

    Files that are already there are never overwritten.
    """
    from nearbayes.course.handout import lay_out

    try:
        files = lay_out(settings.course, folder, settings.language, notebook)
    except OSError as error:
        cannot = tr("Cannot write to {folder}: {cause}.")
        raise UserError(cannot.format(folder=folder, cause=error.strerror)) from None
    for path, is_new in files:
        click.echo((_WROTE if is_new else _KEPT).format(path=path)[settings.language])
    if files:
        first = str(files[0][0])
        click.echo(_NEXT.format(path=f'"{first}"' if " " in first else first)[settings.language])
