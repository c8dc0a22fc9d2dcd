from functools import partial

import pytest
from notebook_samples import SOURCE, hand_in, open_course


@pytest.fixture(scope="session")
def course_root(tmp_path_factory):
    return tmp_path_factory.mktemp("course")


@pytest.fixture(scope="session")
def grade(course_root):
    """With a small limit, so that runaway homework is stopped soon."""
    with open_course(course_root, {"hw.ipynb": SOURCE}, "c.Execute.timeout = 0.2") as grader:
        yield partial(hand_in, grader)
