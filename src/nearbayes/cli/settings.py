"""What the options before a command chose. Commands receive it through `click.pass_obj`."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nearbayes.course import Course
from nearbayes.text import Language


@dataclass
class Settings:
    language: Language
    course_root: Path | None

    @cached_property
    def course(self) -> Course:
        return Course(self.course_root)
