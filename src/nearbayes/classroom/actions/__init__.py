"""What staff do to a class, from the terminal and the site alike.

Each action checks its input, changes the record inside `action`, and returns the lines to show.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from nearbayes.classroom.changes import log_change
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.papers import hand_in_closed
from nearbayes.locale import tr
from nearbayes.scoring import Result
from nearbayes.text import Text

MOVED = tr("{student}: the score moved from {old:g} to {new:g}.")


@contextmanager
def action(
    book: Gradebook, by: str, name: str | None = None, students: Collection[str] | None = None
) -> Iterator[list[Text]]:
    """Make a change in one transaction, and log each score that it moves.

    It compares the results of this assignment and these students, or else of all. When the block
    ends, the list that it was given says whose score moved. A first grading moves none.
    """
    moves: list[Text] = []
    if not book.database.in_transaction:
        _results(book, name, students)  # fills the cache, so that the lock is held briefly
    with book.database.transaction():
        hand_in_closed(book)
        before = _results(book, name, students)
        yield moves
        hand_in_closed(book)
        for key, new in _results(book, name, students).items():
            old = before.get(key, new)
            if old.score != new.score and (old.attempt or not old.waiting):
                log_change(book, by, *key, "score", old.score, new.score)
                who = new.student if name else f"{new.student}, {new.assignment}"
                moves.append(MOVED.format(student=who, old=old.score, new=new.score))


def _results(
    book: Gradebook, name: str | None, students: Collection[str] | None
) -> dict[tuple[str, str], Result]:
    people = book.people(among=students).values()
    names = sorted(each for each in book.release_names() if name in (None, each))
    return {(n, s): result for n in names for s, result in book.results(n, people).items()}
