"""What the options before a command chose. Commands receive it through `click.pass_obj`."""

import shlex
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nearbayes.course import Course
from nearbayes.text import Language, Text


@dataclass
class Settings:
    language: Language
    course_root: Path | None

    @cached_property
    def course(self) -> Course:
        return Course(self.course_root)

    def with_course(self, advice: Text) -> Text:
        """Add `--course` to the command that `advice` suggests, if this command was given it."""
        if not self.course_root:
            return advice
        command = f"nearbayes --course {shlex.quote(str(self.course_root))} "
        return Text(*(text.replace("nearbayes ", command, 1) for text in (advice.en, advice.zh)))
