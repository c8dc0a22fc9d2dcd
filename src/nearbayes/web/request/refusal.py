"""A request that the site will not serve, and why."""

import re

from nearbayes.locale import tr
from nearbayes.text import Text, UserError

NOT_FOUND = tr("There is no such page.")
UNREADABLE = tr("The request could not be read. Reload the page and try again.")
BROKEN = tr("Something went wrong on the server. Its terminal has the details.")

_COMMAND = re.compile(r" ?[(\uff08](--[a-z]|nearbayes class )[^)\uff09]*[)\uff09]")


class Refusal(UserError):
    def __init__(self, status: int, message: Text = NOT_FOUND) -> None:
        super().__init__(message)
        self.status = status


def without_commands(message: Text) -> Text:
    """Drop the options and commands that a message gives in brackets for the terminal."""
    return Text(_COMMAND.sub("", message.en), _COMMAND.sub("", message.zh))
