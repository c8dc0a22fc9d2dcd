import pytest

from nearbayes.submission.checks import without_checks


@pytest.mark.parametrize(
    "own",
    [
        'check_example("f(1)",  # mine (3-4-5)\n              5.0)\n',
        'check_example("f(1)", 1); ROOT = float("0.5")\n',
    ],
)
def test_no_line_of_the_students_own_is_taken_out(course, distances, own):
    assert without_checks(own + 'check_example("f(2)", 2)\n', course, distances) == own
