"""Chooses the answer that counts for each question that staff mark by hand."""

from collections.abc import Iterable
from datetime import datetime

from msgspec.structs import replace

from nearbayes.store.records import EARLIEST, Answer, Attempt, Mark, Release


def counted_answers(
    release: Release, attempts: Iterable[Attempt], saved: Iterable[Answer], closes: datetime | None
) -> dict[str, Answer]:
    """Return each question's latest answer up to closing, from the site or from any attempt.

    An attempt that leaves a question out, or repeats the previous attempt's answer, replaces
    nothing. An answer that is given more than once has the earliest of its times.
    """
    timed = [(answer.at, answer) for answer in saved if answer.task in release.manual]
    for attempt in attempts if release.manual else ():
        for task, digest in answers_in(attempt).items():
            for time in attempt.times or (None,) if task in release.manual else ():
                at = time if attempt.at else None  # an adopted attempt's time may only order it
                timed.append((time, Answer(attempt.learner, task, digest, at, attempt.id)))
    timed.sort(key=lambda pair: (pair[0] or EARLIEST, pair[1].attempt or 0))
    counted: dict[str, Answer] = {}
    in_attempts: dict[str, str] = {}
    first: dict[tuple[str, str], datetime | None] = {}
    for _, answer in timed:
        if closes and answer.at and answer.at > closes:
            break
        task, digest = answer.task, answer.digest
        at = first.setdefault((task, digest), answer.at)
        is_repeat = answer.attempt and in_attempts.get(task) == digest
        if not is_repeat or counted[task].digest == digest:
            counted[task] = answer if at == answer.at else replace(answer, at=at)
        if answer.attempt:
            in_attempts[task] = digest
    return counted


def answers_in(attempt: Attempt | None) -> dict[str, str]:
    """Return a digest of the answer to each task that the attempt answers.

    Code outside a task's own can be why it is held, so a held answer equals no confirmed one.
    """
    answered = (score for score in attempt.scores if score.status != "missing") if attempt else ()
    return {
        s.name: f"{s.answer} held at {s.claimed:g}" if s.claimed else s.answer for s in answered
    }


def own_answers(attempt: Attempt | None) -> dict[str, Answer]:
    """Return the answers that are in an attempt, whether or not they count."""
    if not attempt:
        return {}
    return {
        task: Answer(attempt.learner, task, digest, attempt.at, attempt.id)
        for task, digest in answers_in(attempt).items()
    }


def marked_answer(mark: Mark, attempts: Iterable[Attempt]) -> str | None:
    """Return the digest of the answer that a mark was given for, if there was one."""
    marked = next((attempt for attempt in attempts if attempt.id == mark.attempt), None)
    return mark.answer or answers_in(marked).get(mark.task)
