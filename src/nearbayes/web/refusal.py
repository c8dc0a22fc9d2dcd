"""A request that the site will not serve, and why."""

from nearbayes.locale import tr
from nearbayes.text import Text, UserError

NOT_FOUND = tr("There is no such page.")
UNREADABLE = tr("The request could not be read. Reload the page and try again.")
BROKEN = tr("Something went wrong on the server. Its terminal has the details.")


class Refusal(UserError):
    def __init__(self, status: int, message: Text = NOT_FOUND) -> None:
        super().__init__(message)
        self.status = status
