"""Finds and runs nbgrader's configuration files, in the order in which nbgrader does."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from nearbayes.locale import tr
from nearbayes.text import UserError

if TYPE_CHECKING:
    from traitlets.config import Config


def config_files(root: Path) -> list[Path]:
    """List those in Jupyter's configuration path and in this folder. A later one overrules."""
    folders: list[Path] = []
    if find_spec("jupyter_core"):
        from jupyter_core.paths import jupyter_config_path

        folders += map(Path, reversed(jupyter_config_path()))
    stems = [folder / name for name in ("jupyter_config", "nbgrader_config") for folder in folders]
    paths = (
        f"{stem}.{kind}" for stem in (*stems, root / "nbgrader_config") for kind in ("py", "json")
    )
    return [Path(path) for path in paths if os.path.isfile(path)]  # noqa: PTH113


def read_config(root: Path) -> "Config":
    from traitlets.config import Config
    from traitlets.config.loader import JSONFileConfigLoader, PyFileConfigLoader

    config = Config()
    for path in config_files(root):
        loader = PyFileConfigLoader if path.suffix == ".py" else JSONFileConfigLoader
        try:
            with importing_from(root):
                config.merge(loader(str(path)).load_config())
        except Exception as error:  # the file is the instructor's own Python
            message = tr("{path} cannot be run: {error}")
            raise UserError(message.format(path=path, error=repr(error))) from None
    return config


@contextmanager
def importing_from(root: Path) -> Iterator[None]:
    """Let plugins be imported from the course's folder, as nbgrader does."""
    sys.path.append(folder := str(root))
    try:
        yield
    finally:
        del sys.path[-1 - sys.path[::-1].index(folder)]
