"""Tries many versions of some code on sample calls, in a worker, and judges them outside it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from nearbayes.grading.cases import Case
from nearbayes.grading.loading import LoadedSubmission
from nearbayes.grading.repair import trials
from nearbayes.submission.statements import Statement

_SOLUTION_LINES, _SOLUTION_SECONDS = 20_000, 10.0


class Sample(NamedTuple):
    """A call, how many lines it may run, and a summary of what the solution makes of it."""

    name: str
    call: bytes
    lines: int
    expected: str


class Screen:
    """Runs trials in one submission's worker until `seconds` of processor time are used up.

    See `trials.summaries` for `exact` and `guarded`.
    """

    def __init__(
        self, loaded: LoadedSubmission, seconds: float, exact: bool, guarded: bool
    ) -> None:
        self._loaded, self.seconds, self._options = loaded, seconds, (exact, guarded)

    def run(
        self,
        versions: Sequence[Mapping[Statement, str]],
        samples: Sequence[Sample],
        count: bool = False,
    ) -> list[list[str]]:
        """Return a row of summaries for each version. The worker gets no expected value."""
        lost = [[trials.ENDLESS] * len(samples)] * len(versions)
        if self.seconds <= 0 or not versions or not samples:
            return lost
        calls = [(sample.call, sample.lines) for sample in samples]
        edits = [[((*s.assigns, "")[0], text) for s, text in each.items()] for each in versions]
        request = edits, calls, *self._options, count
        reply = self._loaded.worker.call(trials.summaries, *request, seconds=self.seconds)
        if reply.limit:
            self.seconds -= self.seconds if reply.limit in ("time", "waiting") else 1.0
        self.seconds -= reply.seconds
        rows = reply.value
        is_table = isinstance(rows, list) and len(rows) == len(versions)
        if is_table and all(isinstance(row, list) and len(row) == len(samples) for row in rows):
            return [list(map(str, row)) for row in rows]
        return lost


def samples_of(
    cases: Iterable[Case], solution: LoadedSubmission, exact: bool, guarded: bool
) -> list[Sample | None]:
    """Ask the solution about each case. One whose result cannot be compared gives None."""
    asked = [Sample(case.name, case.pickled(), _SOLUTION_LINES, "") for case in cases]
    (row,) = Screen(solution, _SOLUTION_SECONDS, exact, guarded).run([{}], asked, count=True)
    samples: list[Sample | None] = []
    for sample, result in zip(asked, row, strict=True):
        expected, _, ran = result.rpartition(" ")
        if expected in ("", trials.ENDLESS, trials.OPAQUE):
            samples.append(None)
        else:  # plain loops may take many more lines than the solution does
            lines = 300 + 20 * int(ran) + 10 * len(sample.call)
            samples.append(sample._replace(lines=lines, expected=expected))
    return samples
