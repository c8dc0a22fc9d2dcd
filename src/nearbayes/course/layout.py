"""Sorts the files of a pytest assignment by what becomes of each in a worker's folder."""

import re
from collections.abc import Iterable
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path, PurePosixPath

from nearbayes.course.imports import imported_modules
from nearbayes.files.text import decode
from nearbayes.locale import tr
from nearbayes.text import UserError

Files = dict[str, bytes]

TEST_FILES = ("test_*.py", "*_test.py", "*_tests.py", "test.py", "tests.py")
EXAMPLES_FILE = "test_examples_.py"
SETTINGS_FILES = (
    *("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini"),
    *("pyproject.toml", "tox.ini", "setup.cfg"),
)
LOADED_UNASKED = (*SETTINGS_FILES, "conftest.py", "sitecustomize.py", "usercustomize.py")
_APART_FIXTURES = ("student", "examiner")

_MIXED = tr(
    "{path} both imports the homework and uses the `student` fixture. Tests that import it run "
    "where the homework can read them, so move the tests that use `student` to a file of their own."
)
_COVERED = tr(
    "{path} would take the place of every student's {file}. Keep the answer in solutions/ only."
)


class Layout:
    """One assignment's files, each by its path in the author's repository.

    A worker's folder has the `starters`, the homework over them, then the `handouts`, and then the
    `tests`. `others` are the names of the course's other assignments.
    """

    def __init__(self, root: Path, name: str, others: Iterable[str]) -> None:
        self.root, self.name, self._others = root, name, set(others) - {name}
        self.is_folder = (root / "solutions" / name).is_dir() and not self._own_file.is_file()
        self.grader_folder = root / "graders" / name

    @cached_property
    def solution(self) -> Files:
        if self.is_folder:
            return files_under(self.root / "solutions" / self.name)
        return (
            {self._own_file.name: self._own_file.read_bytes()} if self._own_file.is_file() else {}
        )

    @cached_property
    def modules(self) -> tuple[str, ...]:
        """The solution's modules that students write. The one that is most tested comes first."""
        given = {*self.handouts, *self._graders}
        paths = [
            path
            for path, data in self.solution.items()
            if path.endswith(".py") and data.strip() and not is_tooling(path)
        ]
        if paths and given.issuperset(paths) and self.is_folder:
            folder = "graders" if paths[0] in self._graders else "assignments"
            raise UserError(_COVERED.format(path=f"{folder}/{self.name}/{paths[0]}", file=paths[0]))
        words = set(re.findall(r"\w+", python_text(self._graders)))

        def prominence(path: str) -> tuple[bool, bool, int]:
            stem = PurePosixPath(path).stem
            return stem == self.name, stem in words, len(self.solution[path])

        own = [path for path in paths if path not in given] if self.is_folder else paths
        return tuple(sorted(own, key=prominence, reverse=True)) or (self._own_file.name,)

    @cached_property
    def handouts(self) -> Files:
        """The files that are handed out, and that homework cannot replace."""
        return {path: data for path, data in self._handed_out.items() if path not in self.starters}

    @cached_property
    def starters(self) -> Files:
        """The handed-out files that the solution has changed, and its empty `__init__.py` files."""
        own = self.solution
        empty = {
            path: b"" for path in own if path.endswith("/__init__.py") and not own[path].strip()
        }
        return empty | {p: data for p, data in self._handed_out.items() if own.get(p, data) != data}

    @cached_property
    def checks(self) -> list[Path]:
        """The test files that use the `student` fixture, and so stay in the grader."""
        found = []
        conftests = {p: data for p, data in self._graders.items() if p.endswith("conftest.py")}
        for path in filter(is_test_file, self._graders):
            text = decode(self._graders[path])
            file = self.grader_folder / path
            file = file if file.is_file() else self.root / "graders" / path
            if self._imports_homework(text):
                if _uses_student(text, python_text(self._graders)):
                    raise UserError(_MIXED.format(path=file))
            elif _uses_student(f"{text}\n{python_text(conftests)}", python_text(self._graders)):
                found.append(file)
        return found

    @cached_property
    def tests(self) -> Files:
        """The tests that run together with the homework, and their helpers, data and settings."""
        from nearbayes.course.example_tests import with_example_tests

        apart = {path.name for path in self.checks}
        files = {p: d for p, d in self._graders.items() if PurePosixPath(p).name not in apart}
        if apart and not any(map(is_test_file, files)):
            return {}
        return with_example_tests(files, self) | self._helpers(files)

    @property
    def grader_path(self) -> Path:
        """The assignment's folder of tests, or else its one test file."""
        is_folder = self.grader_folder.is_dir()
        return self.grader_folder if is_folder else self.root / "graders" / f"test_{self.name}.py"

    @property
    def given(self) -> Files:
        return self.handouts | self.tests

    @property
    def _own_file(self) -> Path:
        return self.root / "solutions" / f"{self.name}.py"

    @cached_property
    def _handed_out(self) -> Files:
        return files_under(self.root / "assignments" / self.name)

    @cached_property
    def _graders(self) -> Files:
        """What `graders/NAME/` holds, and this assignment's test files in `graders/` itself."""
        flat: Files = {}
        for path in sorted((self.root / "graders").glob("*.py")):
            owner = path.stem.removeprefix("test_")
            if is_test_file(path.name) and owner not in self._others:
                data = path.read_bytes()
                names = (self.name, *self._others)
                nearest = max(
                    (n for n in names if f"{owner}_".startswith(f"{n}_")), key=len, default=""
                )
                if nearest == self.name or self._imports_homework(decode(data)):
                    flat[path.name] = data
        if flat and (conftest := self.root / "graders" / "conftest.py").is_file():
            flat[conftest.name] = conftest.read_bytes()
        return flat | files_under(self.grader_folder)

    def _helpers(self, files: Files) -> Files:
        """Read the modules in `graders/` that these import. Its data files are secret."""
        folder, helpers = self.root / "graders", Files()
        sources = [python_text(files)]
        for source in sources:
            plugins = re.findall(r"\w+", "".join(re.findall(r"(?m)^pytest_plugins.*", source)))
            for name in {*(name.partition(".")[0] for name in imported_modules(source)), *plugins}:
                if name in {self.name, *self._others}:
                    continue
                for path in (folder / f"{name}.py", *sorted((folder / name).rglob("*.py"))):
                    inside = path.relative_to(folder).as_posix()
                    if path.is_file() and inside not in helpers | files and path not in self.checks:
                        helpers[inside] = path.read_bytes()
                        sources.append(decode(helpers[inside]))
        return helpers

    def _imports_homework(self, text: str) -> bool:
        paths = (path.removesuffix(".py") for path in self.solution if not is_tooling(path))
        own = {part for path in paths for part in path.split("/")}
        return any(name.partition(".")[0] in own for name in imported_modules(text))


def is_test_file(path: str, patterns: Iterable[str] = TEST_FILES) -> bool:
    return any(fnmatch(path.rpartition("/")[2], pattern) for pattern in patterns)


def is_tooling(path: str) -> bool:
    """Whether a file tests or configures code, and so is not the homework itself."""
    return is_test_file(path, (*TEST_FILES, *LOADED_UNASKED, "setup.py"))


def python_text(files: Files) -> str:
    """Join the text of the modules among these files."""
    return "\n".join(decode(data) for path, data in files.items() if path.endswith(".py"))


def files_under(folder: Path) -> Files:
    """Read a folder's files by their path from there, without hidden ones and Python's caches."""
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in paths
        if path.name in SETTINGS_FILES
        or not any(part.startswith(".") or part == "__pycache__" for part in path.parts)
    }


def _uses_student(text: str, everything: str) -> bool:
    """Whether a test or a fixture asks for the homework, by a name that is not the author's own."""
    parameters = " ".join(re.findall(r"(?:\bdef +test\w*|@.*fixture.*\s+def +\w+)\(([^)]*)", text))
    cases = " ".join(re.findall(r"""parametrize\(\s*("[^"]*"|'[^']*'|[\[(][^\])]*)""", text))
    asked = set(re.findall(r"\w+", parameters)) - set(re.findall(r"\w+", cases))
    return any(name in asked and f"def {name}(" not in everything for name in _APART_FIXTURES)
