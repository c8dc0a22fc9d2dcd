"""What the options before a command chose. Commands receive it through `click.pass_obj`."""

import os
import re
import shlex
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nearbayes.cli.translation import locale_language
from nearbayes.course import Course
from nearbayes.text import Language

_SUGGESTION = re.compile("nearbayes(?= (?:lesson|start|check|hint|quiz|review|progress|lab)\\b)")


@dataclass
class Settings:
    language: Language
    course_root: Path | None

    @cached_property
    def course(self) -> Course:
        return Course(self.course_root)

    def with_options(self, text: str) -> str:
        """Give each command that `text` suggests the `--lang` and `--course` that it needs."""
        options = ["--lang", self.language] if self.language != locale_language() else []
        options += ["--course", str(self.course_root)] if self.course_root else []
        return _SUGGESTION.sub(lambda _: " ".join(["nearbayes", *map(quoted, options)]), text)


def quoted(argument: str) -> str:
    """Return an argument as it can be pasted into this system's shell."""
    if os.name == "nt":
        return f'"{argument}"' if " " in argument else argument
    return argument if re.fullmatch(r"[\w./-]+", argument) else shlex.quote(argument)
