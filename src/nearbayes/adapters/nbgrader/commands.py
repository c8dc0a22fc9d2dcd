"""Runs nbgrader's own commands. Apart from the plugin, every use of its code is here."""

# ruff: noqa: E402

import glob
import logging
import re
import shutil
import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from traitlets.config import Config

from nearbayes.adapters.nbgrader.config import load_config
from nearbayes.classroom.folder import ClassFolder
from nearbayes.course.handout import new_cell, notebook_bytes
from nearbayes.course.notebooks.config import importing_from
from nearbayes.course.notebooks.otter_handout import handout_files
from nearbayes.course.notebooks.source import Source
from nearbayes.files.notebook import read_notebook
from nearbayes.files.write import write_file
from nearbayes.locale import tr
from nearbayes.text import Text, UserError

# Half of the import time goes to a grammar that jsonschema builds, if it can, for a string format
# that notebooks do not use.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

import nbformat
from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderAPI
from nbgrader.nbgraderformat import SCHEMA_VERSION, MetadataValidator
from nbgrader.preprocessors import AssignLatePenalties, ComputeChecksums, SaveCells
from nbgrader.utils import capture_log
from sqlalchemy import URL

BAD_PLUGIN = tr("The late-submission plugin {plugin} has failed: {error}")
HAS_WORK = tr(
    "Graded cells and notebooks cannot be added, removed or renamed once work has been graded. "
    "Undo that edit, or put the new questions into another assignment."
)


def create_gradebook(path: Path, course_id: str) -> None:
    from alembic.script import ScriptDirectory
    from nbgrader.dbutil import ALEMBIC_DIR

    # Given an empty file, nbgrader would take seconds to ask the `alembic` command for this.
    revision = ScriptDirectory(ALEMBIC_DIR).get_current_head()
    path.touch(mode=0o600)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
        database.execute("INSERT INTO alembic_version VALUES (?)", [revision])
    Gradebook(URL.create("sqlite", database=str(path)), course_id).close()


def generate(folder: ClassFolder, name: str, gradebook: Path, target: Path) -> None:
    """Write the students' version to `target/name`, and its cells to this `gradebook`."""
    otter, handout = None, {}
    if folder.course.assignment(name).runner == "cells":
        source = Source(folder.source(name))
        source.require_tasks()
        if otter := source.otter:
            handout = handout_files(otter, source.files)
    with _api(folder) as api:
        root = Path(api.coursedir.root)
        api.coursedir.db_url = f"sqlite:///{root / gradebook.relative_to(folder.root)}"
        api.coursedir.release_directory = str(target.relative_to(folder.root))
        copy = target.with_name("source")
        if otter:
            # nbgrader only records the tasks, from a notebook that has nothing else.
            named = (cell for cell in otter.cells if cell.name)
            cells = [new_cell(c.kind, c.restored, {"nbgrader": c.nbgrader_settings}) for c in named]
            write_file(copy / name / otter.path.name, notebook_bytes(cells))
            api.config.GenerateAssignment.preprocessors = [ComputeChecksums, SaveCells]
        elif any(map(_is_outdated, folder.source(name).glob("*.ipynb"))):
            # nbgrader would ask for `nbgrader update`. That is done on a copy of the source.
            shutil.copytree(folder.source(name), copy / name, dirs_exist_ok=True)
            for path in (copy / name).glob("*.ipynb"):
                notebook = nbformat.read(path, 4)  # type: ignore[no-untyped-call]
                notebook = MetadataValidator().upgrade_notebook_metadata(notebook)
                nbformat.write(notebook, path)  # type: ignore[no-untyped-call]
        if copy.exists():
            api.coursedir.source_directory = str(copy.relative_to(folder.root))
        _succeed(
            tr("nbgrader could not generate {name}:").format(name=name),
            api.generate_assignment(name),
        )
    for file, data in handout.items():
        write_file(target / name / file, data)


def put_in_exchange(folder: ClassFolder, name: str) -> None:
    with _api(folder) as api:
        api.config.ExchangeReleaseAssignment.force = True
        _succeed(
            tr("nbgrader could not release {name}:").format(name=name), api.release_assignment(name)
        )


def take_from_exchange(folder: ClassFolder, name: str) -> None:
    with _api(folder) as api:
        failed = tr("nbgrader could not take {name} out of the exchange:").format(name=name)
        _succeed(failed, api.unrelease(name))


def release_feedback(folder: ClassFolder, name: str, students: Iterable[str]) -> None:
    with _api(folder) as api:
        # The API's own method passes a misspelt argument, which traitlets means to refuse.
        api.coursedir.assignment_id = name
        app = api.exchange.ReleaseFeedback(coursedir=api.coursedir, parent=api)
        for student in students:
            api.coursedir.student_id = student
            _succeed(tr("nbgrader could not release the feedback:"), capture_log(app))


def custom_late_plugin(config: Config) -> Callable[[str, float, float], float | None]:
    """Return the rule of the class's plugin. It is the instructor's own Python, and may raise."""

    @contextmanager
    def explained() -> Iterator[None]:
        try:
            yield
        except Exception as error:
            plugin = config.AssignLatePenalties.plugin_class
            raise UserError(BAD_PLUGIN.format(plugin=plugin, error=repr(error))) from None

    with explained(), importing_from(Path(config.CourseDirectory.root)):
        penalties = AssignLatePenalties(config=config, log=_quiet_log())
        penalties.init_plugin()
    penalties.plugin_inst.log = penalties.log
    rule: Callable[[str, float, float], float | None] = (
        penalties.plugin_inst.late_submission_penalty
    )
    return explained()(rule)


@contextmanager
def _api(folder: ClassFolder) -> Iterator[Any]:
    config = load_config(folder)
    with TemporaryDirectory() as scratch, importing_from(folder.root):
        if glob.has_magic(str(folder.root)):  # nbgrader would read `ML [2027]` as a pattern
            (link := Path(scratch, "class")).symlink_to(folder.root, target_is_directory=True)
            config.CourseDirectory.root = str(link)
        yield NbGraderAPI(config=config, log=_quiet_log(), log_level="WARN")


def _is_outdated(path: Path) -> bool:
    with suppress(ValueError):
        settings = (cell.section("nbgrader") for cell in read_notebook(path.read_bytes()).cells)
        return any(s and s.get("schema_version", 0) in range(SCHEMA_VERSION) for s in settings)
    return False


def _quiet_log() -> logging.Logger:
    log = logging.Logger("nbgrader", logging.WARNING)
    log.addHandler(logging.NullHandler())
    return log


def _succeed(failure: Text, outcome: dict[str, Any]) -> None:
    """Raise the failure that the API has returned, if it has."""
    if not outcome["success"]:
        lines = (outcome.get("log") or outcome["error"]).strip().splitlines()
        if any("there are submissions associated with it" in line for line in lines):
            raise UserError(HAS_WORK)
        raised = [m[1] for line in lines if (m := re.match(r"\s*[\w.]*Error: (.+)", line))]
        causes = raised[-1:] or [line for line in lines if line.startswith("[ERROR]")]
        raise UserError(Text.verbatim("\n  ").join([failure, *filter(None, causes or lines)]))
