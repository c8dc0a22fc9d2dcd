"""Mechanical mutants of a solution, made with mutmut's operators. A survivor earns full marks."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

import libcst
from mutmut.mutation.mutators import mutation_operators

from nearbayes.authoring.verify import author_grader
from nearbayes.course import Assignment, Course, read_course_file
from nearbayes.submission.reader import parse_submission


class Mutant(NamedTuple):
    source: str
    change: str


def mutants(source: str) -> Iterator[Mutant]:
    module = libcst.parse_module(source)
    seen = {source}
    for part in module.body:
        for node in (
            _mutable(part) if isinstance(part, libcst.FunctionDef | libcst.ClassDef) else ()
        ):
            operators = [apply for kind, _, apply in mutation_operators if isinstance(node, kind)]
            for changed in (changed for apply in operators for changed in apply(node)):
                mutated = module.code_for_node(module.deep_replace(node, changed))
                if mutated not in seen:
                    seen.add(mutated)
                    yield Mutant(mutated, _first_change(source, mutated))


def survivors(course: Course, assignment: Assignment) -> tuple[int, list[str]]:
    """Return how many mutants were tried, and the change in each one that no check noticed."""
    made = list(mutants(read_course_file(course.solution_path(assignment.name))))
    with author_grader(course, assignment) as grader:
        return len(made), [
            f"solutions/{assignment.name}.py:{mutant.change}"
            for mutant in made
            if grader.passes(parse_submission("", "mutant.py", mutant.source.encode(), assignment))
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
