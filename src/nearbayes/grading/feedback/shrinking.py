"""Cuts a failing call down until it can be worked by hand."""

from itertools import islice

from nearbayes.grading.cases import Case
from nearbayes.grading.compare import same
from nearbayes.grading.feedback.exchange import Exchange
from nearbayes.grading.feedback.mistake_matching import BROKEN, ProbeResult, is_sound
from nearbayes.grading.loading import LoadedSubmission
from nearbayes.grading.variations import Contract

MAX_CALLS = 80
# The answers must differ by far more than any check allows.
_TOLERANCE = 1e-3


def shrink(
    failed: Exchange, contract: Contract, student: LoadedSubmission, solution: LoadedSubmission
) -> ProbeResult | None:
    """Return the student's answer to a smaller valid call that fails in the same way, if any."""
    seconds = student.assignment.seconds

    def failure(case: Case) -> ProbeResult | None:
        nonlocal seconds
        right = case.ask(solution).reply
        seconds -= seconds if right.limit else right.seconds
        if right.error or right.limit or not is_sound(right.value):
            return None
        exchange = case.ask(student)
        reply = exchange.reply
        seconds -= seconds if reply.limit else reply.seconds
        if reply.limit or _error_kind(exchange) != _error_kind(failed):
            return None
        if not reply.error and same(reply.value, right.value, _TOLERANCE, _TOLERANCE):
            return None
        return ProbeResult(BROKEN if reply.error else reply.value, right.value, exchange)

    case, smallest, calls = Case.of(failed.call), None, MAX_CALLS
    if not case or not failure(case):  # the check asked for something other than that value
        return None
    while True:
        for smaller in islice(contract.smaller(case), calls):
            calls -= 1
            if seconds > 0 and (answer := failure(smaller)):
                case, smallest = smaller, answer
                break
        else:
            return smallest


def _error_kind(exchange: Exchange) -> list[str]:
    return exchange.reply.error.kinds[:1] if exchange.reply.error else []
