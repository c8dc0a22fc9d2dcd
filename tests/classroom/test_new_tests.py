"""Tests that an author adds after an assignment has been released."""

from in_process import run
from own_courses import write

RIGHT = "def f(x): return x + 1\ndef g(x): return 2 * x\n"
TEST = "import hw\ndef test_f(): assert hw.f(1) == 2\n"


def test_the_tests_of_a_task_that_was_not_released_are_named_and_can_be_counted(tmp_path):
    course = write(tmp_path / "course", {"solutions/hw.py": RIGHT, "graders/test_hw.py": TEST})
    work = write(tmp_path / "work", {"bob/hw.py": RIGHT.replace("2 * x", "0")})
    run("--course", course, "class", "init", tmp_path / "class")

    def staff(*words):
        return run("class", *words, cwd=tmp_path / "class").output

    staff("release", "hw")
    staff("collect", "hw", work, "--enrol")
    assert "do not count" not in staff("grade", "hw")
    write(course, {"graders/test_hw.py": TEST + "def test_g(): assert hw.g(2) == 4\n"})
    assert "The tests of g do not count" in staff("grade", "hw")
    write(course, {"assignments/hw.yaml": "tasks: [{name: f, points: 1}]"})
    said = staff("grade", "hw")
    assert "do not count" not in said and "0.5" in said
