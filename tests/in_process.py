"""Runs the `nearbayes` command in the test's own process, which spares its imports."""

from contextlib import chdir
from pathlib import Path

from click.testing import CliRunner

from nearbayes.cli.main import nearbayes


def run(*args, input="", cwd=Path(), columns=80):
    """Run it as in an English terminal of 24 lines. `--lang` gives another language."""
    terminal = {"COLUMNS": str(columns), "LINES": "24", "LC_ALL": "en_US.UTF-8"}
    with chdir(cwd):
        runner = CliRunner(env=terminal, catch_exceptions=False)
        return runner.invoke(nearbayes, list(map(str, args)), input)
