"""Tells a package that this machine lacks from a file that the student did not hand in."""

import re
from collections.abc import Collection, Iterable

from nearbayes.locale import tr
from nearbayes.sandbox.protocol import Error
from nearbayes.text import Text

_NOT_HANDED_IN = tr(
    "Your code imports {name}, but {name}.py was not handed in. Hand it in beside this file, or "
    "copy what you need into this file."
)
_NOT_INSTALLED = tr(
    "Your code imports {name}, which is not installed where it is graded. If {name}.py is your "
    "own file, hand it in too. If it is a package, do without it or ask for it to be installed."
)


def missing_modules(errors: Iterable[Error]) -> list[str]:
    """Return the top-level modules whose absence caused these errors.

    `google.colab` exists only on Colab, so there is nothing to install.
    """
    failed = (error.message for error in errors if "ModuleNotFoundError" in error.kinds)
    found = (re.match(r"No module named '(\w{1,60})'", message, re.ASCII) for message in failed)
    return sorted({match[1] for match in found if match} - {"google"})[:10]


def explain_missing(name: str, assignments: Collection[str]) -> Text:
    return (_NOT_HANDED_IN if name in assignments else _NOT_INSTALLED).format(name=name)
