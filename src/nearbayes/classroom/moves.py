"""Logs every score that a change of the record moves."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from nearbayes.classroom.changes import log_change
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.locale import tr
from nearbayes.scoring import Result
from nearbayes.text import Text

MOVED = tr("{student}: the score moved from {old:g} to {new:g}.")


@contextmanager
def logging_moves(
    book: Gradebook, by: str, name: str | None = None, students: Collection[str] | None = None
) -> Iterator[list[Text]]:
    """Run a block in one transaction, and compare the results before and after.

    Those are of this assignment and these students, or else of all. When the block ends, the list
    that it was given says whose score moved.
    """
    moves: list[Text] = []
    with book.database.transaction():
        before = results(book, name, students)
        yield moves
        for key, new in results(book, name, students).items():
            old = before.get(key, new)
            if old.score != new.score and not _is_first_score(old, new):
                log_change(book, by, *key, "score", old.score, new.score)
                who = new.student if name else f"{new.student}, {new.assignment}"
                moves.append(MOVED.format(student=who, old=old.score, new=new.score))


def results(
    book: Gradebook, name: str | None, students: Collection[str] | None
) -> dict[tuple[str, str], Result]:
    """Return these results by assignment and student."""
    people = book.people(among=students).values()
    names = sorted(each for each in book.release_names() if name in (None, each))
    return {(n, s): result for n in names for s, result in book.results(n, people).items()}


def _is_first_score(old: Result, new: Result) -> bool:
    graded = {attempt.id for attempt in old.attempts if attempt.report}
    return bool(new.attempt and new.attempt.id not in graded and not (old.attempt or old.score))
