import pytest

from nearbayes.course import Course
from nearbayes.store.learner import open_store
from nearbayes.study.practice import Study
from nearbayes.study.quiz.library import Library


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("NEARBAYES_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def library():
    """The built-in course's."""
    return Library(Course())


@pytest.fixture
def root(tmp_path):
    """A course with one task, `double`, and no banks yet."""
    root = tmp_path / "course"
    for folder in ("assignments", "solutions", "quizzes"):
        (root / folder).mkdir(parents=True)
    (root / "assignments/sums.yaml").write_text(
        "title: {en: Sums, zh: 求和}\ntasks: [{name: double, points: 2}]", "utf-8"
    )
    (root / "solutions/sums.py").write_text("import os\ndef double(x):\n    return 2 * x\n")
    return root


@pytest.fixture
def study_of(root):
    """Write the course's bank, and study it. Set `study.clock` to travel in time."""
    with open_store() as store:

        def study_of(source):
            (root / "quizzes/bank.yaml").write_text(source, "utf-8")
            study = Study(Library(Course(root)), store)
            return study, study.banks[0]

        yield study_of
