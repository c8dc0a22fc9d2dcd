"""Mechanical mutants of a solution, made with mutmut's operators. A survivor earns full marks."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

import libcst
from mutmut.mutation.mutators import mutation_operators

from nearbayes.authoring.verify import as_submission, author_grader
from nearbayes.course import Assignment, Course
from nearbayes.files.text import decode


class Mutant(NamedTuple):
    source: str
    change: str
    definition: str


def mutants(source: str) -> Iterator[Mutant]:
    module = libcst.parse_module(source)
    seen = {source}
    definitions = [p for p in module.body if isinstance(p, libcst.FunctionDef | libcst.ClassDef)]
    for part in definitions or module.body:  # a script may have none
        name = part.name.value if hasattr(part, "name") else ""
        for node in _mutable(part):
            operators = [apply for kind, _, apply in mutation_operators if isinstance(node, kind)]
            for changed in (changed for apply in operators for changed in apply(node)):
                mutated = module.code_for_node(module.deep_replace(node, changed))
                if mutated not in seen:
                    seen.add(mutated)
                    yield Mutant(mutated, _first_change(source, mutated), name)


def survivors(course: Course, assignment: Assignment) -> tuple[int, list[str]]:
    """Return how many mutants were tried, and the change in each one that no check noticed."""
    layout = course.layout(assignment.name)
    files, folder = layout.solution, f"{layout.name}/" if layout.is_folder else ""
    made = [(path, mutant) for path in layout.modules for mutant in mutants(decode(files[path]))]
    with author_grader(course, assignment) as grader:
        return len(made), [
            f"solutions/{folder}{path}:{mutant.change}"
            for path, mutant in made
            if grader.passes(
                as_submission(assignment, files | {path: mutant.source.encode()}), mutant.definition
            )
        ]


def _mutable(node: libcst.CSTNode) -> Iterator[libcst.CSTNode]:
    """Yield the nodes within this one, but for annotations and `raise` statements."""
    if not isinstance(node, libcst.Annotation | libcst.Raise):
        yield node
        for child in node.children:
            yield from _mutable(child)


def _first_change(source: str, mutated: str) -> str:
    pairs = enumerate(zip_longest(source.splitlines(), mutated.splitlines(), fillvalue=""), 1)
    return next(f"{number}: {new.strip()}" for number, (old, new) in pairs if old != new)
