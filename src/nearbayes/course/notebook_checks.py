"""The checks that a notebook carries, which need nothing of ours to be installed.

They hold values and messages only. `course build` works those out from the catalogue of
mistakes, so that handing out a notebook runs no course code.
"""

import ast
import doctest
import json
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct

from nearbayes.course import Assignment, Course, read_course_file
from nearbayes.locale import tr
from nearbayes.text import Language, Text

_LINE_LENGTH = 100
_MESSAGES = {
    "purpose": tr("# Run this cell once. It defines the checks, and you need not read it."),
    "differs": tr("{call} returned {got!r}, but should return {wanted!r}."),
    "none": tr("Printing a result is not enough: hand it back with return."),
    "known": tr("This looks like a common mistake ({name}). {advice}"),
}
_CHECKER = '''{purpose}
def check_example(call, wanted):
    import json

    def plain(value):
        value = value.toarray() if hasattr(value, "toarray") else value
        return value.tolist() if hasattr(value, "tolist") else value

    def same(a, b):
        a = plain(a)
        if isinstance(b, dict):
            return isinstance(a, dict) and all(k in a and same(a[k], b[k]) for k in b)
        if isinstance(b, (list, tuple)):
            return isinstance(a, (list, tuple)) and len(a) == len(b) and all(map(same, a, b))
        if isinstance(b, (int, float)):
            return hasattr(a, "__float__") and abs(float(a) - b) <= 1e-4
        return a == b

    def outcome(call):
        try:
            return eval(call, globals())
        except Exception:
            return "error"

    got = plain(eval(call, globals()))
    if same(got, wanted):
        return
    said = [f{differs!r}]
    if got is None:
        said.append({none!r})
    for task, (examples, mistakes) in json.loads(check_example.mistakes).items():
        if not call.startswith(task + "("):
            continue
        results = [outcome(example) for example, _ in examples]
        for name, advice, *patterns in mistakes:
            rows = [[p.get(str(i), e[1]) for i, e in enumerate(examples)] for p in patterns]
            if any(same(results, row) for row in rows):
                said.append(f{known!r})
    raise AssertionError("\\n".join(said))


check_example.mistakes = r"""{mistakes}"""'''


class KnownMistake(Struct, frozen=True):
    """Each pattern is one way to make it: the wrong results, by the number of the example."""

    id: str
    explanation: Text
    patterns: list[dict[int, object]]


class TaskChecks(Struct, frozen=True):
    """One task's calls with their right results, and the mistakes that those calls tell apart."""

    examples: list[tuple[str, object]]
    mistakes: list[KnownMistake]


class NotebookChecks(Struct, frozen=True):
    """The contents of `graders/mistakes/NAME.checks.json`. `source` digests what it came from."""

    source: str
    tasks: dict[str, TaskChecks]


def checks_path(course: Course, assignment: Assignment) -> Path:
    return course.mistakes_path(assignment.name).with_suffix(".checks.json")


def source_digest(course: Course, assignment: Assignment) -> str:
    paths = (course.solution_path(assignment.name), course.mistakes_path(assignment.name))
    texts = [read_course_file(path) for path in paths if path.exists()]
    return sha256("".join(texts).encode()).hexdigest()[:16]


def built_checks(course: Course, assignment: Assignment) -> dict[str, TaskChecks] | None:
    """Return None if they are missing or stale, since old values could fail right code."""
    try:
        data = checks_path(course, assignment).read_bytes()
        checks = msgspec.json.decode(data, type=NotebookChecks)
    except (OSError, msgspec.DecodeError):
        return None
    return checks.tasks if checks.source == source_digest(course, assignment) else None


def checker_source(checks: dict[str, TaskChecks], language: Language) -> str:
    """Return the cell that defines `check_example`."""
    table = {
        name: [task.examples, [[m.id, m.explanation[language], *m.patterns] for m in task.mistakes]]
        for name, task in checks.items()
        if task.mistakes
    }
    mistakes = json.dumps(table, ensure_ascii=False, separators=(",", ":"))
    messages = {key: text[language] for key, text in _MESSAGES.items()}
    return _CHECKER.format(**messages, mistakes=mistakes)


def check_source(doc: str, checks: TaskChecks | None) -> str:
    """Return a task's check cell: the examples in its docstring, then the built ones."""
    steps, more = [], dict(checks.examples if checks else ())
    for example in doctest.DocTestParser().get_examples(doc):
        code, wanted = ast.unparse(ast.parse(example.source)), " ".join(example.want.split())
        if not example.exc_msg:
            steps.append(_check(code, wanted) if _is_value(wanted) else code)
            more.pop(code, None)
    return "\n".join([*steps, *(_check(call, repr(value)) for call, value in more.items())])


def _check(call: str, wanted: str) -> str:
    quoted = f'"{call}"' if not set(call) & set('"\\\n') else repr(call)
    line = f"check_example({quoted}, {wanted})"
    return line if len(line) <= _LINE_LENGTH else f"check_example(\n    {quoted},\n    {wanted},\n)"


def _is_value(text: str) -> bool:
    """Whether a docstring's result is a literal, and not a table or an object's description."""
    try:
        ast.literal_eval(text)
    except (SyntaxError, ValueError):
        return False
    return True
