"""For a check whose first calls isolate one mistake, and whose later calls do not."""

from collections.abc import Iterator
from contextlib import contextmanager

from nearbayes.grading.checks import Failure
from nearbayes.grading.examiner import Raised


@contextmanager
def blaming(mistake: str) -> Iterator[None]:
    """As `blames=` of `task`, but only for what fails inside this block."""
    try:
        yield
    except Failure as failure:
        failure.mistake = mistake
        raise
    except Raised:
        raise Failure(mistake=mistake) from None
