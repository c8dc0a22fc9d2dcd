"""The search for a few edits of a student's code that make it right on some sample calls."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import count, islice

from nearbayes.grading.repair import expression_edits as expressions
from nearbayes.grading.repair import statement_edits as statements
from nearbayes.grading.repair.code import Code, lines_changed
from nearbayes.grading.repair.screening import Sample, Screen
from nearbayes.grading.repair.trials import ENDLESS, RAISED
from nearbayes.submission.statements import Statement

MAX_LINES = 3
MAX_VERSIONS, MAX_ROUNDS, BATCH = 6000, 8, 120

# The commoner slips come first, because the first repair that is confirmed is the one shown.
EDITS = (
    expressions.undefined_names,
    expressions.functions,
    expressions.operators,
    expressions.constants,
    statements.lost_results,
    statements.missing_returns,
    statements.moves,
    expressions.arguments,
    statements.missing_statements,
    expressions.variables,
    expressions.off_by_one,
    expressions.removals,
    expressions.swaps,
    expressions.fields,
    statements.empty_inputs,
    statements.conditions,
    statements.deletions,
    statements.other_returns,
    expressions.missing_steps,
    expressions.variables_for_values,
)

# A version of the student's code: the new text of each statement that has been edited.
Version = dict[Statement, str]


def edits_of(
    version: Version, editable: Sequence[Statement], known: frozenset[str]
) -> Iterator[Version]:
    """Yield each version that is one edit away from this one. Some will not compile."""
    codes = {s: Code(version.get(s, s.source), known) for s in editable}
    seen = {text for s, code in codes.items() for text in (s.source, code.text)}
    for edit in EDITS:
        for statement, code in codes.items():
            for text in edit(code):
                if text not in seen:
                    seen.add(text)
                    yield version | {statement: text}


def size(version: Version) -> int:
    return sum(lines_changed(statement.source, text) for statement, text in version.items())


class Search:
    """Edits one step at a time, and goes on from whichever version is right most often."""

    def __init__(
        self,
        screen: Screen,
        samples: Sequence[Sample],
        editable: Sequence[Statement],
        known: frozenset[str],
    ) -> None:
        self._screen, self._samples, self._editable, self._known = screen, samples, editable, known
        self._expected = [sample.expected for sample in samples]
        self._left = MAX_VERSIONS

    def repairs(self, first_row: list[str]) -> Iterator[Version]:
        """Yield versions that are right on every sample. `first_row` is what the original does."""
        order = count()
        queue: list[tuple[float, int, Version, list[str]]] = [(0, next(order), {}, first_row)]
        seen = {tuple(first_row)}
        for _ in range(MAX_ROUNDS):
            if not queue:
                return
            _, _, version, row = heapq.heappop(queue)
            for edited, new_row in self._improvements(version, row):
                is_right = new_row == self._expected
                if (is_right or tuple(new_row) not in seen) and (n := size(edited)) <= MAX_LINES:
                    if is_right:
                        yield edited
                    else:
                        seen.add(tuple(new_row))
                        merit = _gain(first_row, new_row, self._expected) - n
                        heapq.heappush(queue, (-merit, next(order), edited, new_row))

    def _improvements(
        self, version: Version, row: list[str]
    ) -> Iterator[tuple[Version, list[str]]]:
        """Yield the edits that do more good than harm. Most are ruled out by a few calls."""
        wrong = [i for i, expected in enumerate(self._expected) if row[i] != expected]
        right = [i for i in range(len(row)) if i not in wrong]
        varied = list({(row[i], self._expected[i]): i for i in reversed(wrong)}.values())
        telling = list(dict.fromkeys([*varied[::-1], *wrong]))[:3]
        stages = (telling, right[:: len(right) // 4 + 1], range(len(row)))
        edits = edits_of(version, self._editable, self._known)
        while self._screen.seconds > 0 and (batch := list(islice(edits, min(BATCH, self._left)))):
            self._left -= len(batch)
            results: list[tuple[Version, dict[int, str]]] = [(edited, {}) for edited in batch]
            for stage in stages:
                results = self._survivors(results, stage, row)
            yield from ((edited, [got[i] for i in range(len(row))]) for edited, got in results)

    def _survivors(
        self, results: list[tuple[Version, dict[int, str]]], stage: Sequence[int], row: list[str]
    ) -> list[tuple[Version, dict[int, str]]]:
        """Try the versions on more samples, and keep those that still beat `row`."""
        done = list(results[0][1]) if results else []
        if not (new := [i for i in stage if i not in done]):
            return results
        versions = [version for version, _ in results]
        rows = self._screen.run(versions, [self._samples[i] for i in new])
        before, expected = ([values[i] for i in done + new] for values in (row, self._expected))
        for (_, got), more in zip(results, rows, strict=True):
            got.update(zip(new, more, strict=True))
        return [pair for pair in results if _gain(before, list(pair[1].values()), expected) > 0]


def _gain(before: list[str], after: list[str], expected: list[str]) -> float:
    """Score a change. Getting past an error counts a little, and spoiling a right answer a lot."""
    gain = 0.0
    for old, new, wanted in zip(before, after, expected, strict=True):
        if old != new:
            if wanted in (old, new):
                gain += 1 if new == wanted else -2
            else:
                gain += 0.3 * (_how_broken(old) - _how_broken(new))
    return gain


def _how_broken(summary: str) -> int:
    """Rank a result: a value, an error, or an error that hides all else that the code does."""
    return summary.startswith(RAISED) + summary.endswith(("NameError", "LocalError", ENDLESS))
