import signal

import pytest
from hypothesis import settings

pytest_plugins = ["classroom.fixtures", "course_fixtures"]

# A background job starts with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_progress_folder(tmp_path_factory, monkeypatch):
    """No test may touch the progress of whoever runs it."""
    monkeypatch.setenv("NEARBAYES_HOME", str(tmp_path_factory.mktemp("progress")))
