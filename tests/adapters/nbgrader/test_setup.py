import ast
import json

import nbformat
import pytest
from classroom.kit import COURSE, Instructor, written
from nbgrader.preprocessors import CheckCellMetadata, ClearSolutions

from nearbayes.adapters.nbgrader.source import source_notebook
from nearbayes.course.handout import stub_source


def code(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("assignment", COURSE.assignments.values(), ids=COURSE.assignments)
def test_a_source_notebook_passes_its_checks_and_releases_as_the_stub(assignment, language):
    notebook = nbformat.reads(source_notebook(COURSE, assignment, language), 4)
    nbformat.validate(notebook)
    CheckCellMetadata().preprocess(notebook, {})
    exec(code(notebook), {})

    release, _ = ClearSolutions().preprocess(notebook, {})
    released = ast.parse(code(release).replace("NotImplementedError()", "NotImplementedError"))
    stub = ast.parse(stub_source(COURSE, assignment, language))
    extra = {ast.dump(node): node for node in released.body}
    for node in stub.body[1:]:
        del extra[ast.dump(node)]
    functions = [node.name for node in extra.values() if isinstance(node, ast.FunctionDef)]
    assert functions == ["check_example"]
    assert "nearbayes" not in code(release)


@pytest.mark.parametrize(
    "option", [("--late-penalty", "37"), ("--timezone", "Asia/Kabul"), ("--course-id", "other")]
)
def test_init_again_refuses_a_setting_that_it_would_not_apply(empty, option):
    assert f"{option[0]} would change nothing" in empty("init", empty.root, *option, exit_code=2)


def test_init_again_overwrites_nothing(empty):
    seed = (empty.root / "private/seed.txt").read_text()
    edited = written(empty.root / "source/knn/knn.ipynb", "{}")
    (empty.root / "source/kdtree/kdtree.ipynb").unlink()
    empty("init", empty.root)
    assert ((empty.root / "private/seed.txt").read_text(), edited.read_text()) == (seed, "{}")
    assert json.loads((empty.root / "source/kdtree/kdtree.ipynb").read_text())["cells"]
    assert "nbgrader could not generate knn" in empty("release", "knn", exit_code=2)


def test_other_accounts_can_read_only_what_is_released(released_class):
    for name in ("private", "source", "submitted", "autograded", "feedback", "gradebook.db"):
        assert (released_class / name).stat().st_mode & 0o077 == 0


def test_a_wrong_folder_or_setting_is_named(empty, tmp_path):
    assert "class init DIR" in Instructor(tmp_path)("report", "distances", exit_code=2)
    with empty.root.joinpath("nbgrader_config.py").open("a") as config:
        config.write('c.CourseDirectory.submitted_directory = "in"\n')
    assert "submitted_directory" in empty("roster", exit_code=2)
    written(empty.root / "nbgrader_config.py", "")
    written(empty.root / "nearbayes.toml", "late_percent_per_day = 200")
    assert "late_percent_per_day" in empty("roster", exit_code=2)
    written(empty.root / "nearbayes.toml", 'timezone = "Mars/Base"')
    assert "no time zone 'Mars/Base'" in empty("roster", exit_code=2)
