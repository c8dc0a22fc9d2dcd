"""Reads the bytes of one file as a `Submission`. A file that cannot be read carries its reason."""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from hashlib import sha256
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace

from nearbayes.course import Assignment
from nearbayes.files.notebook import read_notebook
from nearbayes.files.text import decode
from nearbayes.locale import tr
from nearbayes.submission.ipython import cell_code, script_cells
from nearbayes.submission.scopes import as_module, as_script, without_side_cells, written_files
from nearbayes.submission.statements import MAX_STATEMENTS, Statement, split
from nearbayes.submission.used_files import used_files
from nearbayes.text import Text

SUFFIXES = (".py", ".ipynb")
MAX_FILE_BYTES = 100 * 2**20
MAX_CODE_BYTES = 2**20

_TOO_LARGE = tr(
    "{file} is larger than {limit} MB. Clear the notebook's outputs and send it again."
).format(file="{file}", limit=MAX_FILE_BYTES // 2**20)
_TOO_MUCH_CODE = tr(
    "{file} holds more than {limit} MB of code or {count} statements. Remove pasted data."
).format(file="{file}", limit=MAX_CODE_BYTES // 2**20, count=MAX_STATEMENTS)
WRONG_TYPE = tr("{file} is neither a .py file nor an .ipynb notebook.")
_EMPTY = tr("{file} is empty.")
_NOT_A_NOTEBOOK = tr(
    "{file} is not a whole notebook: it was cut short, or is another kind of file. "
    "Save it again from Jupyter."
)
_NOT_PYTHON = tr(
    "{file} is not Python source. If it is another kind of file, renamed, send the original."
)


class Module(Struct, frozen=True):
    """One module of the homework: its path in a worker, and the file that it was handed in as.

    `offset` lines of the submission's source come before its `text`.
    """

    path: str
    file: str
    text: str
    offset: int = 0


class Submission(Struct, frozen=True, dict=True):
    """One student's work, read and ready to be graded.

    A notebook's code cells are joined into one `source`, and so are several `modules`. `place`
    finds a line's file and cell again. `files` is what else was handed in, by its path in a worker,
    which gets all of them if the submission `is_folder`. An assignment of the cells runner has no
    `source`: its notebooks are among the `files`. `statements` are what importing the modules runs.
    If the main one has a main guard, `script` is what `python FILE` runs.
    """

    student: str
    file: str
    source: str = ""
    statements: tuple[Statement, ...] = ()
    notes: tuple[Text, ...] = ()
    problem: Text | None = None
    cell_starts: tuple[int, ...] = ()
    defined_in_text_cells: dict[str, int] = {}
    files: dict[str, bytes] = {}
    written_files: dict[str, bytes] = {}
    script: tuple[Statement, ...] = ()
    modules: tuple[Module, ...] = ()
    is_folder: bool = False

    @cached_property
    def code(self) -> str:
        """Every statement that may run, without the comments between them."""
        return "\n".join(statement.source for statement in self.script or self.statements)

    @cached_property
    def used_files(self) -> dict[str, bytes]:
        """The student's own modules and data that the code refers to."""
        return used_files(None if self.is_folder else self.code, self.files | self.written_files)

    @cached_property
    def digest(self) -> int:
        """A number that depends on all that the student puts into a worker."""
        return int.from_bytes(sha256(ascii((self.code, self.used_files)).encode()).digest()[:16])

    @cached_property
    def parameters(self) -> dict[str, tuple[str, ...]]:
        """The parameters of each function, class and method. A method also has its dotted name."""
        found: dict[str, tuple[str, ...]] = {}
        definitions = (s for s in self.statements if s.kind == "function" and not s.syntax_error)
        for top in (ast.parse(statement.source).body[0] for statement in definitions):
            if not isinstance(top, ast.ClassDef):
                found[vars(top)["name"]] = _parameter_names(vars(top)["args"])
                continue
            found[top.name] = found.get(ast.unparse(top.bases[0]), ()) if top.bases else ()
            for node in top.body:
                if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                    name = top.name if node.name == "__init__" else f"{top.name}.{node.name}"
                    found[name] = _parameter_names(node.args)
                    found.setdefault(node.name, found[name])
        return found

    def place(self, line: int) -> Text:
        """Name a line of `source` as the student sees it."""
        module = self.module_at(line)
        if module.offset or not self.cell_starts:
            return Text.verbatim(f"{module.file}:{line - module.offset}")
        cell = max(bisect_right(self.cell_starts, line), 1)
        return tr("{file}, cell {cell}, line {line}").format(
            file=self.file, cell=cell, line=line - self.cell_starts[cell - 1] + 1
        )

    def module_at(self, line: int) -> Module:
        """Return the module that a line of `source` is in."""
        later = (module for module in reversed(self.modules) if module.offset < line)
        return next(later, Module("", self.file, ""))

    def joined(self, other: "Submission") -> "Submission":
        """Return this submission with the one module of another after its own."""
        offset = self.source.count("\n") + 1
        moved = tuple(
            replace(s, line=s.line + offset, error_line=s.error_line + offset)
            for s in other.statements
        )
        return replace(
            self,
            source=f"{self.source}\n{other.source}",
            statements=self.statements + moved,
            script=self.script and self.script + moved,
            modules=(*self.modules, replace(other.modules[0], offset=offset)),
        )

    def bindings(self, name: str) -> list[Statement]:
        """Return the top-level statements that give `name` a value, in order."""
        return self._bindings.get(name, [])

    @cached_property
    def _bindings(self) -> dict[str, list[Statement]]:
        found: dict[str, list[Statement]] = {}
        for statement in self.statements:
            for name in statement.assigns:
                found.setdefault(name, []).append(statement)
        return found

    def tasks(self, assignment: Assignment, *kinds: str) -> set[str]:
        """Return the assignment's tasks that a statement of one of these kinds defines."""
        defined = {name for s in self.statements if s.kind in kinds for name in s.assigns}
        return defined.intersection(assignment.task_names)


def _parameter_names(spec: ast.arguments) -> tuple[str, ...]:
    parameters = (*spec.posonlyargs, *spec.args, spec.vararg, *spec.kwonlyargs, spec.kwarg)
    return tuple(each.arg for each in parameters if each and each.arg not in ("self", "cls"))


def source_suffix(filename: str) -> str | None:
    """Return one of `SUFFIXES`, or None. Notepad and browsers may add a suffix of their own."""
    match = re.search(r"(\.py|\.ipynb)(?:\.txt|\.json)?$", filename.lower())
    return match and match[1]


def unreadable(student: str, file: str, problem: Text) -> Submission:
    """Return a submission that scores 0 for this reason."""
    return Submission(student, file, problem=problem.format(file=file))


def parse_submission(
    student: str, filename: str, data: bytes, assignment: Assignment
) -> Submission:
    suffix = source_suffix(filename)
    if not suffix:
        return unreadable(student, filename, WRONG_TYPE)
    if len(data) > MAX_FILE_BYTES:
        return unreadable(student, filename, _TOO_LARGE)
    if suffix == ".py" and len(data) > 2 * MAX_CODE_BYTES:
        return unreadable(student, filename, _TOO_MUCH_CODE)
    text = decode(data)
    if suffix == ".py":
        return _from_script(student, filename, text, assignment)
    return _from_notebook(student, filename, text, assignment)


def script_problem(filename: str, text: str) -> Text | None:
    """Say why this text cannot be a script, without parsing it."""
    if not text.strip():
        return _EMPTY.format(file=filename)
    if "\0" in text.rstrip("\0") or re.match(r'\s*(?:%PDF|\{\\rtf|<[!?h]|\{\s*"\w+":)', text):
        return _NOT_PYTHON.format(file=filename)
    return None


def _from_script(student: str, filename: str, text: str, assignment: Assignment) -> Submission:
    if problem := script_problem(filename, text):
        return Submission(student, filename, problem=problem)
    source = text.rstrip("\0").replace("\r\n", "\n").replace("\r", "\n")
    if len(source) > MAX_CODE_BYTES:
        return unreadable(student, filename, _TOO_MUCH_CODE)
    return _with_statements(Submission(student, filename, source), script_cells(source), assignment)


def _from_notebook(student: str, filename: str, text: str, assignment: Assignment) -> Submission:
    try:
        cells = read_notebook(text).cells
    except ValueError:
        return unreadable(student, filename, _NOT_A_NOTEBOOK if text.strip() else _EMPTY)
    texts = [cell.text if cell.cell_type == "code" else "" for cell in cells]
    if sum(map(len, texts)) > MAX_CODE_BYTES or len(cells) > MAX_STATEMENTS:
        return unreadable(student, filename, _TOO_MUCH_CODE)
    codes = [cell_code(text) for text in texts]
    starts = tuple(accumulate((code.count("\n") + 1 for code in codes), initial=1))[:-1]
    in_text = {
        name: number
        for number, cell in enumerate(cells, 1)
        if cell.cell_type != "code"
        for name in re.findall(r"\bdef\s+(\w+)\s*\(", cell.text)
        if name in assignment.task_names
    }
    submission = Submission(
        student, filename, "\n".join(codes), cell_starts=starts, defined_in_text_cells=in_text
    )
    return _with_statements(submission, zip(texts, starts, strict=True), assignment)


def _with_statements(
    submission: Submission, cells: Iterable[tuple[str, int]], assignment: Assignment
) -> Submission:
    """Add the statements of these cells, each of which comes with its first line."""
    statements: list[Statement] = []
    for text, line in cells:
        statements += split(text, line) if text else ()
        if len(statements) > MAX_STATEMENTS:
            return unreadable(submission.student, submission.file, _TOO_MUCH_CODE)
    running = without_side_cells(statements, assignment.name, assignment.task_names)
    return replace(
        submission,
        statements=as_module(running),
        script=as_script(running, assignment.task_names),
        written_files=written_files(statements),
        modules=(Module(assignment.file, submission.file, submission.source),),
    )
