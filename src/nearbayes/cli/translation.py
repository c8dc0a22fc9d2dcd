"""Puts a command's help into the user's language."""

import inspect
from copy import copy
from typing import TypeVar

import click

from nearbayes.locale import tr
from nearbayes.text import Language

AnyCommand = TypeVar("AnyCommand", bound=click.Command)


def translated(command: AnyCommand, language: Language) -> AnyCommand:
    """Return a copy of the command, whose help, options and subcommands are in the language."""
    command = copy(command)
    command.help = command.help and tr(inspect.cleandoc(command.help))[language]
    command.short_help = (command.help or "").partition("\n")[0]
    command.params = [copy(parameter) for parameter in command.params]
    for option in command.params:
        if isinstance(option, click.Option) and option.help:
            option.help = tr(option.help)[language]
    if isinstance(command, click.Group):
        command.commands = {name: translated(c, language) for name, c in command.commands.items()}
    return command
