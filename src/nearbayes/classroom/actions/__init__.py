"""What staff do to a class, from the terminal and the site alike.

Each action checks its input, changes the record inside `action`, and returns the lines to show.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.moves import logging_moves, results
from nearbayes.classroom.papers import hand_in_closed, keys_are_shown
from nearbayes.locale import tr
from nearbayes.text import Text

KEYS_SHOWN = tr(
    "{name}: the keys of this quiz have been shown, so the papers that had closed are finished. "
    "Whoever has an attempt left may know the answers."
)


@contextmanager
def action(
    book: Gradebook, by: str, name: str | None = None, students: Collection[str] | None = None
) -> Iterator[list[Text]]:
    """Make a change as `logging_moves` does, with the papers of closed quizzes handed in."""
    if not book.database.in_transaction:
        results(book, name, students)  # fills the cache, so that the lock is held briefly
    with book.database.transaction():
        hand_in_closed(book)
        quizzes = (quiz for quiz in book.quizzes().values() if name in (None, quiz.name))
        shown = [quiz.name for quiz in quizzes if keys_are_shown(book, quiz)]
        with logging_moves(book, by, name, students) as moves:
            yield moves
        moves += hand_in_closed(book)
        reopened = (quiz for quiz in shown if not keys_are_shown(book, book.release(quiz)))
        moves += [KEYS_SHOWN.format(name=quiz) for quiz in reopened]
