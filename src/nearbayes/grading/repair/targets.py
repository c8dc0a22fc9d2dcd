"""What is mended together, and the sample calls that it is searched and confirmed with."""

from contextlib import closing
from functools import cache
from typing import NamedTuple

from nearbayes.grading.cases import Case
from nearbayes.grading.repair.screening import Sample, samples_of
from nearbayes.grading.repair.trials import RAISED
from nearbayes.grading.suite import Suite
from nearbayes.grading.variations import Contract

MAX_SAMPLES, VARIATIONS = 30, 48


class Target(NamedTuple):
    """Some top-level names, and all the tasks that test them. They are mended together."""

    names: frozenset[str]
    tasks: tuple[str, ...]


class Targets:
    """One assignment's targets. What the solution says of them is kept for the next student."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self.samples = cache(self._ask_solution)

    def all(self) -> list[Target]:
        """Group the tasks by the names that they test, in the order of the solution."""
        targets: list[Target] = []
        for task in self._suite.checks:
            names = self._suite.names(task)
            joined = [t for t in targets if t.names & names or t.names == names]
            tasks = (*(name for target in joined for name in target.tasks), task)
            targets = [target for target in targets if target not in joined]
            targets.append(Target(frozenset(names.union(*(t.names for t in joined))), tasks))
        lines = {name: s.line for s in self._suite.solution.statements for name in s.assigns}
        return sorted(targets, key=lambda t: min((lines.get(n, 0) for n in t.names), default=0))

    def _ask_solution(self, target: Target, guarded: bool) -> tuple[list[Sample], list[Sample]]:
        """Return the samples to search with, and others that only confirm a repair.

        Where the checks draw random inputs, running them on the edited source is the confirmation.
        """
        unique = {case.pickled(): case for task in target.tasks for case in self._suite.cases(task)}
        cases = [unique[key] for key in sorted(unique, key=len)]
        is_fresh = any(
            check.is_fresh for task in target.tasks for check in self._suite.checks[task]
        )
        with closing(self._suite.load_solution()) as solution:

            def ask(cases: list[Case]) -> list[Sample | None]:
                return samples_of(cases, solution, bool(self._suite.together), guarded)

            asked = ask(cases)
            valid = [case for case, sample in zip(cases, asked, strict=True) if _returns(sample)]
            varied: list[Case] = []
            for name in [] if is_fresh else sorted(target.names):
                contract = Contract(case for case in valid if case.name == name)
                varied += contract.variations(VARIATIONS)
            new = [sample for sample in ask(varied) if sample and _returns(sample)]
        given = [sample for sample in asked if sample][:MAX_SAMPLES]
        unseen = [sample for i, sample in enumerate(new, 1) if i % 4]
        if not is_fresh and len(unseen) < 3:  # nothing to vary, so hold some tests back
            unseen += given[1::3]
        return [sample for sample in given + new if sample not in unseen], unseen


def _returns(sample: Sample | None) -> bool:
    return sample is not None and not sample.expected.startswith(RAISED)
