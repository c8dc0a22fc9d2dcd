"""A request that the site will not serve, and why."""

import logging

from nearbayes.locale import tr
from nearbayes.store.database import FULL
from nearbayes.text import Language, Text, UserError

NOT_FOUND = tr("There is no such page.")
UNREADABLE = tr("The request could not be read. Reload the page and try again.")
UNAVAILABLE = tr(
    "The class's files cannot be used: its folder may have been moved. Tell your instructor. "
    "The server's terminal has the details."
)
BROKEN = tr("Something went wrong on the server. Its terminal has the details.")


class Refusal(UserError):
    def __init__(self, status: int, message: Text = NOT_FOUND) -> None:
        super().__init__(message)
        self.status = status


def without_paths(error: UserError, language: Language) -> Text:
    """Log a fault of the server's files, and return what a student may read of it."""
    logging.getLogger(__name__).error("%s", error.text[language])
    return FULL if error.text == FULL else UNAVAILABLE
