"""nbgrader is an optional dependency, and a slow one to import."""

import os
import sys
import sysconfig
from importlib import import_module

from nearbayes.locale import tr
from nearbayes.text import UserError


def require_nbgrader() -> None:
    """Import nbgrader, or say how to install it."""
    # Half of the import time goes to a grammar that jsonschema builds, if it can, for a
    # string format that notebooks do not use.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        import_module("nbgrader.api")
    except ImportError:
        raise UserError(
            tr(
                "Running a class needs the nbgrader extra. In the nearbayes source folder, run:\n"
                "  pip install '.[nbgrader]'\n"
                "or give pip the wheel that you installed, as 'nearbayes[nbgrader] @ file:///WHEEL'."
            )
        ) from None
    # nbgrader runs `alembic` by name, even if our environment was never activated.
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)
    if scripts not in path.split(os.pathsep):
        os.environ["PATH"] = os.pathsep.join([scripts, path])
