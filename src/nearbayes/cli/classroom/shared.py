"""What the `class` commands share."""

import getpass
import sys
from collections.abc import Collection
from contextlib import AbstractContextManager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nearbayes.cli.display import say
from nearbayes.locale import tr
from nearbayes.text import UserError

if TYPE_CHECKING:
    from nearbayes.classroom.folder import ClassFolder
    from nearbayes.classroom.gradebook import Gradebook

PATH = click.Path(path_type=Path)
FILE = click.Path(path_type=Path, dir_okay=False)

NOT_INSTALLED = tr(
    "Running a class needs the nbgrader extra. In the nearbayes source folder, run:\n"
    "  pip install '.[nbgrader]'\n"
    "or give pip the wheel that you installed, as 'nearbayes[nbgrader] @ file:///WHEEL'."
)


def require_nbgrader() -> None:
    """Check that nbgrader is installed, without the seconds that importing it takes."""
    if not find_spec("nbgrader"):
        raise UserError(NOT_INSTALLED)


def class_folder() -> "ClassFolder":
    require_nbgrader()
    from nearbayes.classroom.folder import ClassFolder

    group = click.get_current_context().parent
    return ClassFolder.open(group.params["start"] if group else Path())


def opened(
    *assignments: str, students: Collection[str] | None = None
) -> AbstractContextManager["Gradebook"]:
    """Open the class that the command is for. See `open_class`."""
    folder = class_folder()
    from nearbayes.adapters.nbgrader.mirror.sync import open_class

    return open_class(
        folder, *assignments, students=students, warn=lambda text: say(text, err=True)
    )


def show_progress(done: int, total: int) -> None:
    """Keep a count on the terminal's last line, and erase it at the end."""
    if sys.stderr.isatty():
        click.echo(f"\r{done}/{total}" if done < total else "\r\x1b[K", nl=False, err=True)


def account() -> str:
    """Return the name under which the audit trail records a command's changes."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "terminal"
