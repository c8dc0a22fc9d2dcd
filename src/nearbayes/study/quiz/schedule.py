"""Decides what to ask next, in a bank and in review."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from enum import IntEnum

from msgspec import Struct

from nearbayes.locale import tr
from nearbayes.store.history import History, ItemKey, Memory, NamedMistake
from nearbayes.study.quiz.bank import Bank, Card, Question
from nearbayes.study.quiz.numbers import ASCII, Unreadable
from nearbayes.text import Text


class Recall(IntEnum):
    """How well a card was recalled, numbered as `fsrs.Rating` is."""

    AGAIN = 1
    HARD = 2
    GOOD = 3
    EASY = 4


RECALL_LABELS = {
    Recall.AGAIN: tr("forgot"),
    Recall.HARD: tr("hard"),
    Recall.GOOD: tr("good"),
    Recall.EASY: tr("easy"),
}
EXPLAINED_LABELS = {
    Recall.AGAIN: tr("wrong"),
    Recall.HARD: tr("right, with effort"),
    Recall.GOOD: tr("right"),
    Recall.EASY: tr("easy"),
}
NEW_CARD = tr("New card")
CARD = tr("Card")
MISSED = tr("Back for review")
NAMED = tr("From a mistake in your {task}")


class QuizPass(Struct, frozen=True):
    """One pass through a bank: its number, and the questions still to answer in it."""

    round: int
    remaining: tuple[Question, ...]


class Due(Struct, frozen=True):
    """An item in review. A card that was never seen has no date, and is always on offer."""

    bank: Bank
    item: Question | Card
    at: datetime | None
    reason: Text


def quiz_pass(bank: Bank, rounds: Mapping[str, int], round: int | None = None) -> QuizPass:
    """Go on with `round`; by default with the unfinished pass, or else a new one.

    `rounds` has the last pass in which each question was answered. It goes by id, so the bank
    may have been edited since.
    """
    if round is None:
        answered = {rounds.get(question.id, 0) for question in bank.questions} or {0}
        round = max(answered) + (len(answered) == 1)
    return QuizPass(round, tuple(q for q in bank.questions if rounds.get(q.id, 0) < round))


def parse_recall(reply: str, labels: Mapping[Recall, Text] = RECALL_LABELS) -> Recall:
    typed = reply.translate(ASCII).strip().lower()
    for recall, label in labels.items():
        if typed in (str(recall), recall.name.lower(), label.en, label.zh):
            return recall
    raise Unreadable(tr("Give a number from 1 to 4."))


def remember(memory: Memory | None, recall: Recall, now: datetime) -> Memory:
    import fsrs

    card = fsrs.Card.from_json(memory.state) if memory else fsrs.Card(card_id=0, due=now)
    scheduler = fsrs.Scheduler(enable_fuzzing=False)
    card, _ = scheduler.review_card(card, fsrs.Rating(recall), now.astimezone(UTC))
    return Memory(card.due, card.to_json())


def after_answer(
    memory: Memory | None, correct: bool, reviewing: bool, now: datetime
) -> Memory | None:
    """Schedule a question. One missed in a quiz is due at once, and one never missed is not."""
    if correct:
        return remember(memory, Recall.GOOD, now) if memory or reviewing else None
    lapsed = remember(memory, Recall.AGAIN, now)
    return lapsed if reviewing else Memory(now, lapsed.state)


def after_explanation(
    memory: Memory | None, recall: Recall, reviewing: bool, now: datetime
) -> Memory:
    """Schedule an explained question. One that was wrong in a quiz is due at once."""
    rated = remember(memory, recall, now)
    return Memory(now, rated.state) if recall == Recall.AGAIN and not reviewing else rated


def review_items(banks: Sequence[Bank], history: History) -> list[Due]:
    """Return everything in review, soonest first, and then the new cards."""
    entries: dict[ItemKey, Due] = {}
    for bank in banks:
        for _, item in bank.items():
            key, is_card = (bank.id, item.id), isinstance(item, Card)
            if memory := history.memories.get(key):
                entries.setdefault(key, Due(bank, item, memory.due, CARD if is_card else MISSED))
            elif is_card:
                entries.setdefault(key, Due(bank, item, None, NEW_CARD))
    for named, bank, question in _treatments(banks, history.mistakes):
        answer = history.answers.get((bank.id, question.id))
        if answer is None or answer.at < named.at:
            reason = NAMED.format(task=named.task)
            entries[bank.id, question.id] = Due(bank, question, named.at, reason)
    return sorted(entries.values(), key=lambda due: due.at or datetime.max.replace(tzinfo=UTC))


def due_now(entries: Iterable[Due], now: datetime) -> list[Due]:
    return [due for due in entries if due.at is None or due.at <= now]


def workload(entries: Sequence[Due]) -> Text:
    """Say how much review has left, with new cards counted apart as in a learner's progress."""
    new = sum(due.at is None for due in entries)
    return tr("{due} due, {new} new").format(due=len(entries) - new, new=new)


def _treatments(
    banks: Sequence[Bank], mistakes: Iterable[NamedMistake]
) -> Iterable[tuple[NamedMistake, Bank, Question]]:
    """Yield the question that treats each named mistake. `task/mistake` outranks `mistake`."""
    treating = {
        name: (bank, question)
        for bank in reversed(banks)
        for question in bank.questions
        for name in question.treats
    }
    for named in mistakes:
        if found := treating.get(f"{named.task}/{named.mistake}", treating.get(f"{named.mistake}")):
            yield named, *found
