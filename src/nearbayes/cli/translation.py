"""Finds the user's language, and puts a command's help into it."""

import gettext
import inspect
import locale
import os
from copy import copy
from typing import TypeVar

import click

from nearbayes.locale import FOLDER, tr
from nearbayes.text import Language

AnyCommand = TypeVar("AnyCommand", bound=click.Command)


def locale_language() -> Language:
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None) or locale.getlocale()[0] or ""
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"


def translate_click(language: Language) -> None:
    """Put click's own messages, such as usage errors, into the language."""
    os.environ["LANGUAGE"] = language  # the only way to tell the functions that click calls
    gettext.bindtextdomain("click", FOLDER)
    gettext.textdomain("click")


def translated(command: AnyCommand, language: Language) -> AnyCommand:
    """Return a copy of the command, whose help, options and subcommands are in the language."""
    command = copy(command)
    command.help = command.help and tr(inspect.cleandoc(command.help))[language]
    command.short_help = (command.help or "").partition("\n")[0]
    command._help_option = None  # click keeps it, in the language of its first use
    command.params = [copy(parameter) for parameter in command.params]
    for option in command.params:
        if isinstance(option, click.Option) and option.help:
            option.help = tr(option.help)[language]
    if isinstance(command, click.Group):
        command.commands = {name: translated(c, language) for name, c in command.commands.items()}
    return command
