"""What diagnosis says about one failed task, and how a failed call is put into words."""

from collections.abc import Iterable
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from nearbayes.grading.checks import Failure, expect
from nearbayes.grading.feedback.exchange import Exchange
from nearbayes.grading.feedback.mistake_matching import BROKEN, ProbeResult
from nearbayes.grading.notation import show
from nearbayes.grading.scoring import Miss
from nearbayes.locale import tr
from nearbayes.report import Example, Status
from nearbayes.text import SPACE, Text

# An argument up to this long is written out whole, so that the call can be copied and run.
COPYABLE = 2000

_WRONG = tr("The result is not the expected one.")
RAISED = tr("Your code raised an error.")


class Finding(Struct, frozen=True):
    """The fields of a `TaskResult` that explain a failure.

    `exchange` is the example's call. It `is_direct` if it raised, or its very result was compared.
    """

    status: Status
    explanation: Text
    mistake: str | None = None
    example: Example | None = None
    line: int | None = None
    behaviour: str = ""
    exchange: Exchange | None = None
    is_direct: bool = False

    @property
    def length(self) -> int:
        """How much there is to read in the example. Short results are round ones."""
        if not (example := self.example):
            return 0
        return len(f"{example.call}{example.returned or ''}{example.expected or ''}")


def from_miss(miss: Miss) -> Finding:
    """The check's title is left out: it says what was tested, which may not be what is wrong."""
    return _about_a_call(miss.exchange, miss.failure or Failure())


def from_answer(answer: ProbeResult) -> Finding:
    failure = Failure(expected=answer.expected)
    if answer.value is not BROKEN:
        try:
            expect(answer.value, answer.expected)
        except Failure as mismatch:
            failure = mismatch
    return _about_a_call(answer.exchange, failure)


def from_shortest(answers: Iterable[ProbeResult]) -> list[Finding]:
    """Put only the few shortest answers into words, since that takes time."""
    return [from_answer(answer) for answer in sorted(answers, key=lambda a: a.length)[:3]]


def is_plain_call(exchange: Exchange) -> bool:
    """Whether it calls a top-level function, so that it can be made again by itself."""
    return not exchange.text


def copyable(finding: Finding) -> Finding:
    """Write out the arguments of an example whose call was cut short."""
    example, exchange = finding.example, finding.exchange
    if not (example and exchange) or not is_plain_call(exchange) or "…" not in example.call:
        return finding
    call = exchange.call
    labelled = [*(("", arg) for arg in call.args), *((f"{k}=", v) for k, v in call.kwargs.items())]
    whole = ", ".join(label + _whole(v) for label, v in labelled)
    if "…" in whole:
        return finding
    return replace(finding, example=replace(example, call=f"{call.name}({whole})"))


def _whole(value: object) -> str:
    """Write a value in full. A list of a few long runs is written as `[0] * 130 + [1]`."""
    text = show(value, 17, arrays=True, width=COPYABLE)
    if isinstance(value, list) and all(type(item) in (int, str) for item in value):
        runs = [(item, len(list(run))) for item, run in groupby(value)]
        if 10 * len(runs) < len(value):
            return " + ".join(f"[{item!r}]" + f" * {n}" * (n > 1) for item, n in runs)
    return text


def sentences(*texts: Text | None) -> Text:
    return SPACE.join(text for text in texts if text and text.en)


def _about_a_call(exchange: Exchange, failure: Failure) -> Finding:
    example = exchange.example(failure.got, failure.expected)
    crashed = exchange.reply.error and failure.mistake != "missing-validation"
    explanation = failure.detail or (RAISED if exchange.reply.error else _WRONG)
    status: Status = "error" if crashed else "failed"
    is_direct = is_plain_call(exchange) and bool(crashed or failure.accepts)
    return Finding(status, explanation, None, example, exchange.line, "", exchange, is_direct)
