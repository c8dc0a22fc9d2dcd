"""A course folder: its assignments, their tasks, and where each file lives."""

from functools import cached_property
from pathlib import Path
from random import SystemRandom
from types import ModuleType
from typing import Annotated, Literal, TypeVar

import msgspec
import yaml
from msgspec import Meta, Struct

from nearbayes.locale import tr
from nearbayes.text import COMMA, Text, UserError

PUBLIC_SEED = 0
# The base loader keeps every scalar as text, so a hint or a choice that reads "No" stays "No".
YAML_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader

T = TypeVar("T")


class Task(Struct, frozen=True, forbid_unknown_fields=True):
    """One part of an assignment that has points of its own.

    `zh` is the Chinese of its docstring, without the example. Staff mark a `manual` task by hand.
    """

    name: str
    points: Annotated[int, Meta(gt=0)] | Annotated[float, Meta(gt=0)]
    zh: str = ""
    hints: tuple[Text, ...] = ()
    manual: bool = False


class Assignment(Struct, frozen=True, forbid_unknown_fields=True):
    """The contents of `assignments/<name>.yaml`. `zh` is the Chinese of the module docstring."""

    name: str
    title: Text
    tasks: Annotated[tuple[Task, ...], Meta(min_length=1)]
    order: int = 0
    zh: str = ""
    preload: tuple[str, ...] = ()
    forbidden: tuple[str, ...] = ()
    seconds: Annotated[float, Meta(gt=0)] = 2.0
    megabytes: Annotated[int, Meta(gt=0)] = 1024
    runner: Literal["pytest", "cells"] = "pytest"

    @property
    def task_names(self) -> tuple[str, ...]:
        return tuple(task.name for task in self.tasks)

    @property
    def points(self) -> float:
        return sum(task.points for task in self.tasks)


class Course:
    """The course in `root`, or the built-in one."""

    def __init__(self, root: Path | None = None) -> None:
        self.root = (root or _built_in()).resolve()
        if not (self.root / "assignments").is_dir():
            raise UserError(
                tr("{root} is not a course: it has no assignments folder. Check --course.").format(
                    root=root
                )
            )

    @cached_property
    def assignments(self) -> dict[str, Assignment]:
        """Every assignment by name, in teaching order."""
        paths = (self.root / "assignments").glob("[!.]*.yaml")
        found = [read_record(path, Assignment, name=path.stem) for path in paths]
        return {a.name: a for a in sorted(found, key=lambda a: (a.order, a.name))}

    def assignment(self, name: str) -> Assignment:
        if name not in self.assignments:
            raise UserError(
                tr("There is no assignment {name!r}. Choose one of: {known}.").format(
                    name=name, known=COMMA.join(self.assignments)
                )
            )
        return self.assignments[name]

    def task(self, name: str) -> tuple[Assignment, Task]:
        tasks = {t.name: (a, t) for a in self.assignments.values() for t in a.tasks}
        if name not in tasks:
            near = self.assignments[name].task_names if name in self.assignments else tasks
            raise UserError(
                tr("There is no task {name!r}. Choose one of: {known}.").format(
                    name=name, known=COMMA.join(near)
                )
            )
        return tasks[name]

    def solution_path(self, assignment: str) -> Path:
        return self.root / "solutions" / f"{assignment}.py"

    def stub_path(self, assignment: str) -> Path:
        return self.root / "assignments" / f"{assignment}.py"

    def grader_path(self, assignment: str) -> Path:
        return self.root / "graders" / f"test_{assignment}.py"

    def mistakes_path(self, assignment: str) -> Path:
        return self.root / "graders" / "mistakes" / f"{assignment}.py"

    def solution(self, assignment: str) -> ModuleType:
        """Run the reference solution in this process."""
        return run_module(self.solution_path(assignment))


def private_seed() -> int:
    """A new seed, which is never the public one."""
    return SystemRandom().randrange(PUBLIC_SEED + 1, 2**32)


def read_course_file(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise UserError(f"Cannot read the course file {path}: {error}") from None


def read_record(path: Path, kind: type[T], /, **given: object) -> T:
    """A YAML file of the course as a `kind`, with the `given` fields added."""
    try:
        fields = yaml.load(read_course_file(path), YAML_LOADER)
        if isinstance(fields, dict):
            fields |= given
        return msgspec.convert(fields, kind, strict=False)
    except (yaml.YAMLError, msgspec.ValidationError) as error:
        raise UserError(f"{path}: {' '.join(str(error).split())}") from None


def run_module(path: Path) -> ModuleType:
    """Run one of the course's own files. It stays out of `sys.modules`: names may repeat."""
    module = ModuleType(path.stem)
    module.__file__ = str(path)
    source = read_course_file(path)
    try:
        exec(compile(source, path, "exec"), vars(module))
    except Exception as error:
        raise UserError(f"{path} cannot be run: {type(error).__name__}: {error}") from error
    return module


def _built_in() -> Path:
    """A wheel carries the course inside the package; a checkout has it at the top."""
    package = Path(__file__).parents[1]
    return package / "content" if (package / "content").is_dir() else package.parents[1]
