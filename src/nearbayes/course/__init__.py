"""A course folder: its assignments, their tasks, and where each file lives."""

import re
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from pathlib import Path
from random import SystemRandom
from types import ModuleType
from typing import Annotated, Any, Literal, TypeVar

import msgspec
import yaml
from msgspec import Meta, Struct
from msgspec.structs import replace

from nearbayes.course.imports import PLOTTING_MODULES, imported_modules, importing, plotting_modules
from nearbayes.course.layout import Layout, files_under, python_text
from nearbayes.course.texts import with_every_language
from nearbayes.files.text import decode
from nearbayes.locale import tr
from nearbayes.text import COMMA, EMPTY, Text, UserError

PUBLIC_SEED = 0
# The base loader keeps every scalar as text, so a hint or a choice that reads "No" stays "No".
YAML_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader

# Importing these has an effect, or needs a screen.
_NEVER_PRELOADED = ("antigravity", "this", "turtle", "tkinter")

_FOLDERS = ("assignments", "graders", "solutions", "source")

T = TypeVar("T")


class Task(Struct, frozen=True, forbid_unknown_fields=True):
    """One part of an assignment that has points of its own.

    `zh` is the Chinese of its docstring, without the example. Staff mark a `manual` task by hand,
    and in an assignment's settings its `prompt` is the question, in Markdown.
    """

    name: str
    points: Annotated[int, Meta(gt=0)] | Annotated[float, Meta(gt=0)]
    zh: str = ""
    hints: tuple[Text, ...] = ()
    manual: bool = False
    prompt: Text = EMPTY

    def __post_init__(self) -> None:
        if self.prompt.en and not self.manual:
            raise ValueError(f"{self.name} has a `prompt`, so it needs `manual: true`")


class Assignment(Struct, frozen=True, forbid_unknown_fields=True):
    """The contents of `assignments/<name>.yaml`. `zh` is the Chinese of the module docstring.

    The `manual` tasks of that file are kept apart as `written`, since they are not code.
    """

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
    # Unless its author stated `seconds`, a check may also take a multiple of the solution's time.
    seconds_stated: bool = False
    written: tuple[Task, ...] = ()
    # The modules that students write, if the solution is a folder. The main one comes first.
    modules: tuple[str, ...] = ()
    # The paths of the tests that run together with the homework, and of their helpers and data.
    test_files: tuple[str, ...] = ()

    @property
    def file(self) -> str:
        """The path of the homework's main module."""
        return self.modules[0] if self.modules else f"{self.name}.py"

    @property
    def task_names(self) -> tuple[str, ...]:
        return tuple(task.name for task in self.tasks)

    @property
    def draws(self) -> bool:
        """Whether the homework gets the real plotting libraries, and not fake ones."""
        return any(name in PLOTTING_MODULES for name in self.preload)

    @property
    def points(self) -> float:
        return sum(task.points for task in self.tasks)


class Course:
    """The assignments of one or more folders. `None` stands for the built-in course.

    A folder holds pytest assignments, nbgrader's `source/NAME/*.ipynb`, or both. Of two with one
    name, a pytest assignment wins over notebooks, and otherwise the later folder wins.
    """

    def __init__(self, root: Path | None = None, *others: Path | None) -> None:
        self.roots = tuple(dict.fromkeys((r or _built_in()).resolve() for r in (root, *others)))
        self.root = self.roots[0]
        self._read: dict[str, Assignment] = {}
        self.listings: dict[int, list[Any]] = {}  # kept by `listing`, which is slow
        if not any((self.root / name).is_dir() for name in _FOLDERS):
            raise UserError(
                tr("{root} is not a course: it has no solutions folder. Check --course.").format(
                    root=self.root
                )
            )

    @cached_property
    def _pytest_roots(self) -> dict[str, Path]:
        found: dict[str, Path] = {}
        for root in self.roots:
            names = [path.stem for path in root.glob("assignments/[!.]*.yaml")]
            for path in root.glob("solutions/[!._]*"):
                name = path.name if path.is_dir() else path.name.removesuffix(".py")
                graders = (root / "graders" / name, root / "graders" / f"test_{name}.py")
                modules = path.rglob("*.py") if path.is_dir() else [path][: path.suffix == ".py"]
                if any(
                    graders[0].exists() or graders[1].exists() or b">>> " in file.read_bytes()
                    for file in modules
                ):
                    names.append(name)
            found |= dict.fromkeys(names, root)
        return found

    @cached_property
    def _notebook_roots(self) -> dict[str, Path]:
        notebooks = ((p, root) for root in self.roots for p in root.glob("source/[!.]*/*.ipynb"))
        return {path.parent.name: root for path, root in notebooks}

    @property
    def names(self) -> list[str]:
        """Every assignment's name, in alphabetical order."""
        return sorted({*self._pytest_roots, *self._notebook_roots})

    @cached_property
    def assignments(self) -> dict[str, Assignment]:
        """Every assignment by name, in teaching order."""
        found = sorted(map(self.assignment, self.names), key=self.teaching_order)
        return {assignment.name: assignment for assignment in found}

    def teaching_order(self, assignment: Assignment) -> tuple[int, int, str]:
        """Return the key that assignments are sorted by."""
        return self.roots.index(self.root_of(assignment.name)), assignment.order, assignment.name

    def assignment(self, name: str) -> Assignment:
        if name not in self._read:
            self._read[name] = self._read_assignment(name)
        return self._read[name]

    def _read_assignment(self, name: str) -> Assignment:
        if name in self._pytest_roots or (name not in self.names and self.layout(name).solution):
            return self._read_settings(name)
        if name in self._notebook_roots:
            from nearbayes.course.notebooks.source import Source

            return Source(self.source_folder(name)).assignment
        raise UserError(
            tr("There is no assignment {name!r}. Choose one of: {known}.").format(
                name=name, known=COMMA.join(self.assignments)
            )
        )

    def _read_settings(self, name: str) -> Assignment:
        """Read a pytest assignment. Every setting is optional, and so is their file."""
        path = self.settings_path(name)
        fields = _converted(path, (path.exists() and _read_yaml(path)) or {}, dict)
        listed = _converted(path, fields.get("tasks", []), tuple[Task, ...])
        written = _written_tasks(path, listed)
        if written:
            fields["tasks"] = msgspec.to_builtins([task for task in listed if not task.manual])
        if "tasks" not in fields or (written and not fields["tasks"]):
            from nearbayes.course.listing import tasks_of

            fields["tasks"] = msgspec.to_builtins(tasks_of(self, name))
        layout = self.layout(name)
        given = {"name": name, "seconds_stated": "seconds" in fields}
        assignment = _converted(path, {"title": name} | fields | given, Assignment)
        preload = (*assignment.preload, *_libraries(layout, assignment, "preload" not in fields))
        modules = layout.modules if layout.is_folder else ()
        assignment = replace(assignment, modules=modules, test_files=tuple(layout.tests))
        return replace(assignment, written=written, preload=preload)

    def layout(self, name: str) -> Layout:
        """Return the files of a pytest assignment as they are now."""
        return Layout(self.root_of(name), name, self.names)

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

    def root_of(self, assignment: str) -> Path:
        """Return the folder that an assignment comes from."""
        return self._pytest_roots.get(assignment) or self._notebook_roots.get(assignment, self.root)

    def source_folder(self, assignment: str) -> Path:
        """Return the folder that holds the notebooks of an nbgrader assignment."""
        return self.root_of(assignment) / "source" / assignment

    def settings_path(self, assignment: str) -> Path:
        return self.root_of(assignment) / "assignments" / f"{assignment}.yaml"

    def handout_folder(self, assignment: str) -> Path:
        return self.root_of(assignment) / "assignments" / assignment

    def handout_files(self, assignment: str) -> dict[str, bytes]:
        """Read the files in `assignments/NAME/`, by their path from there."""
        return files_under(self.handout_folder(assignment))

    def solution_path(self, assignment: str) -> Path:
        """Return the path of the solution, or of its main module if it is a folder."""
        layout, folder = self.layout(assignment), self.root_of(assignment) / "solutions"
        if layout.is_folder:
            return folder / assignment / layout.modules[0]
        return folder / f"{assignment}.py"

    def stub_path(self, assignment: str) -> Path:
        return self.root_of(assignment) / "assignments" / f"{assignment}.py"

    def grader_path(self, assignment: str) -> Path:
        return self.layout(assignment).grader_path

    def mistakes_path(self, assignment: str) -> Path:
        return self.root_of(assignment) / "graders" / "mistakes" / f"{assignment}.py"

    def solution(self, assignment: str) -> ModuleType:
        """Run the reference solution in this process, as if it lay among the handouts."""
        path, folder = self.solution_path(assignment), self.handout_folder(assignment)
        with self.beside_handouts(assignment):
            return run_module(path, folder / path.name if folder.is_dir() else None)

    def beside_handouts(self, assignment: str) -> AbstractContextManager[None]:
        """Let the solution's code open and import the files that are handed out."""
        own = self.root_of(assignment) / "solutions" / assignment
        folders = [folder for folder in (own, self.handout_folder(assignment)) if folder.is_dir()]
        return importing(folders, {}, folders[-1]) if folders else nullcontext()


def _libraries(layout: Layout, assignment: Assignment, with_imported: bool) -> list[str]:
    """Name the modules to preload: those that the course plots with, and those that it imports."""
    solution, tests = python_text(layout.solution), python_text(layout.given)
    checks = "".join(map(read_course_file, layout.checks))
    names = [*imported_modules(solution)] if with_imported else []
    names += plotting_modules(solution + tests + checks)
    names = [name for name in names if name.partition(".")[0] not in assignment.forbidden]
    own = {
        part.removesuffix(".py")
        for path in layout.solution | layout.given
        for part in path.split("/")
    }
    names += imported_modules(python_text(layout.tests))
    return [n for n in dict.fromkeys(names) if n.partition(".")[0] not in {*own, *_NEVER_PRELOADED}]


def _written_tasks(path: Path, tasks: tuple[Task, ...]) -> tuple[Task, ...]:
    names = [task.name for task in tasks]
    for task in (written := tuple(task for task in tasks if task.manual)):
        # The name becomes a cell's ID in nbgrader, where `test_` starts the IDs of our checks.
        is_id = re.fullmatch(r"(?!test_)[\w-]+", task.name, re.A) and names.count(task.name) == 1
        if not (is_id and task.prompt.en.strip()):
            problem = tr(
                "{path}: the written question {name!r} needs a `prompt`, and a name of its own, "
                "made of letters, digits, - and _, that does not start with test_."
            )
            raise UserError(problem.format(path=path, name=task.name))
    return written


def private_seed() -> int:
    """Draw a new seed, which is never the public one."""
    return SystemRandom().randrange(PUBLIC_SEED + 1, 2**32)


def read_course_file(path: Path) -> str:
    try:
        return decode(path.read_bytes()).replace("\r\n", "\n").replace("\r", "\n")
    except OSError as error:
        problem = tr("Cannot read the course file {path}: {error}")
        raise UserError(problem.format(path=path, error=error)) from None


def read_record(path: Path, kind: type[T], /, **given: object) -> T:
    """Read a YAML file of the course as a `kind`, with the `given` fields added."""
    fields = _read_yaml(path)
    return _converted(path, fields | given if isinstance(fields, dict) else fields, kind)


def _read_yaml(path: Path) -> object:
    try:
        return yaml.load(read_course_file(path), YAML_LOADER)
    except yaml.YAMLError as error:
        raise _invalid(path, error) from None


def _converted(path: Path, fields: object, kind: type[T]) -> T:
    try:
        return convert_record(fields, kind)
    except msgspec.ValidationError as error:
        raise _invalid(path, error) from None


def _invalid(path: Path, error: Exception) -> UserError:
    cause = " ".join(str(error).split()).replace('in "<unicode string>", ', "at ")
    return UserError(f"{path}: {cause}")


def convert_record(fields: object, kind: type[T]) -> T:
    """Make a `kind` of plain data, whose texts may lack languages. Raises `ValidationError`."""
    return msgspec.convert(with_every_language(fields, kind), kind, strict=False)


def run_module(path: Path, file: Path | None = None) -> ModuleType:
    """Run one of the course's own files. Names may repeat, so it does not stay in `sys.modules`.

    A dataclass looks for its module there while it is being made. `file` replaces its `__file__`.
    """
    module = ModuleType(path.stem)
    module.__file__ = str(file or path)
    source = read_course_file(path)
    try:
        with importing([], {path.stem: module}) if "dataclass" in source else nullcontext():
            exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        problem = tr("{path} cannot be run: {error}")
        cause = f"{type(error).__name__}: {error}"
        raise UserError(problem.format(path=path, error=cause)) from error
    return module


def _built_in() -> Path:
    """Find the built-in course: inside the package in a wheel, or at the top of a checkout."""
    package = Path(__file__).parents[1]
    return package / "content" if (package / "content").is_dir() else package.parents[1]
