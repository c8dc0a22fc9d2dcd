"""Makes the files that students get of an otter or okpy assignment."""

import json

from nearbayes.course.notebooks.otter import (
    ANSWER_TAG,
    SOLUTION_TAG,
    OtterNotebook,
    marks_a_solution,
)
from nearbayes.files.notebook import read_notebook
from nearbayes.files.walk import files_in
from nearbayes.locale import tr
from nearbayes.text import COMMA, UserError

_UNMARKED = tr(
    "{path} cannot be released, because its answers cannot be told from the rest. Put its master "
    "notebook there, or mark each answer with # SOLUTION, or # BEGIN SOLUTION and # END SOLUTION."
)
_LEFT = tr(
    "{path} cannot be released, because a SOLUTION marker would stay in it. Give each its BEGIN "
    "and END, and in a master notebook put its cell in a solution block."
)
_UNSORTED = tr(
    "{path} cannot be released, because otter's autograder folder does not say which of these "
    "files students may have: {files}. Put the master notebook there in its place."
)


def handout_files(notebook: OtterNotebook, files: dict[str, bytes]) -> dict[str, bytes]:
    """Return the students' version by path. `files` are those that homework is graded with."""
    path = notebook.path
    made = files_in(notebook.handout) if notebook.handout else _stripped(notebook, files)
    if any(map(marks_a_solution, read_notebook(made[path.name]).cells)):
        raise UserError(_LEFT.format(path=path.name))
    return made


def _stripped(notebook: OtterNotebook, files: dict[str, bytes]) -> dict[str, bytes]:
    """Take the answers, the outputs and the hidden cases out of a notebook that is no master."""
    path, cells = notebook.path, [each.cell for each in notebook.cells]
    if not any(map(marks_a_solution, cells)):
        raise UserError(_UNMARKED.format(path=path))
    if files and any(cell.has_tag(SOLUTION_TAG) for cell in cells):
        raise UserError(_UNSORTED.format(path=path, files=COMMA.join(files)))
    whole, kept = json.loads(path.read_bytes()), []
    for cell, source in zip(whole["cells"], notebook.cells, strict=False):
        if source.cell.has_tag(SOLUTION_TAG):
            tags = cell["metadata"]["tags"]
            tags[tags.index(SOLUTION_TAG)] = ANSWER_TAG
        if source.kind == "code":
            kept.append(cell | {"source": source.restored, "outputs": [], "execution_count": None})
        elif source.restored == source.cell.text:
            kept.append(cell)
    embedded = {name: test.public for name, test in notebook.tests.items() if isinstance(name, str)}
    if "tests" in whole["metadata"].get("otter", {}):
        whole["metadata"]["otter"]["tests"] = embedded
    tests = {
        file.relative_to(path.parent).as_posix(): str(test.public).encode()
        for file, test in notebook.tests.items()
        if not embedded
    }
    return files | tests | {path.name: json.dumps(whole | {"cells": kept}, indent=1).encode()}
