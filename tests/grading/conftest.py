import pytest
from grading.runners import RUNNERS, open_runner


@pytest.fixture(scope="session", params=RUNNERS)
def runner(request):
    return request.param


@pytest.fixture(scope="session")
def hand_in(runner, tmp_path_factory):
    """With small limits, so that runaway homework is stopped soon and is harmless if it is not."""
    grader, grade = open_runner(tmp_path_factory.mktemp(runner), runner, seconds=0.3)
    with grader:
        yield grade
