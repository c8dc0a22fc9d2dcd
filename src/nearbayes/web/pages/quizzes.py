"""Quizzes and review. A draw's address names its seed; its key is sent only once it is answered."""

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Form, Query
from fastapi.responses import Response

from nearbayes.learning.quiz.bank import Bank, Card, Question
from nearbayes.learning.quiz.draw import LETTERS, Asked
from nearbayes.learning.quiz.marking import mark
from nearbayes.learning.quiz.numbers import Unreadable
from nearbayes.learning.quiz.schedule import RECALL_LABELS, Recall
from nearbayes.locale import tr
from nearbayes.store.history import REVIEW
from nearbayes.text import UserError
from nearbayes.web.context import CurrentContext, RequestContext, redirect
from nearbayes.web.refusal import Refusal

router = APIRouter()

Round = Annotated[int, Query(ge=0, le=10**6)]
Seed = Annotated[int, Query(ge=0, lt=2**63)]
NOTHING_PICKED = tr("Pick an answer first.")


@router.get("/quizzes")
def banks(context: CurrentContext) -> Response:
    return context.page("quizzes.html", banks=context.study.progress().banks)


@router.get("/quizzes/{bank_id}")
def sit(context: CurrentContext, bank_id: str, round: Round = 0) -> Response:
    """Go to the next question of the unfinished pass or, at the end of `round`, sum it up."""
    bank = next((bank for bank in context.study.banks if bank.id == bank_id), None)
    if bank is None:
        raise Refusal(404)
    sitting = context.study.sitting(bank, round or None)
    if sitting.remaining:
        return _ask(context, bank, sitting.remaining[0], sitting.round)
    return context.page("quiz_end.html", bank=bank, standing=context.study.standing(bank))


@router.get("/quizzes/{bank_id}/{item}")
def question(
    context: CurrentContext, bank_id: str, item: str, round: Round, seed: Seed
) -> Response:
    return _question_page(context, *_drawn(context, bank_id, item, seed), round)


@router.post("/quizzes/{bank_id}/{item}")
def answer(
    context: CurrentContext,
    bank_id: str,
    item: str,
    round: Round,
    seed: Seed,
    reply: Annotated[list[str] | None, Form()] = None,
) -> Response:
    bank, asked = _drawn(context, bank_id, item, seed)
    typed = ",".join(reply or ())[:200]
    try:
        context.study.answer(asked, typed, round)
    except Unreadable as error:
        problem = NOTHING_PICKED if asked.choices else error.text
        return _question_page(context, bank, asked, round, 400, problem=problem, typed=typed)
    return redirect(_address(asked, round))


@router.get("/review")
def review(context: CurrentContext, shown: str = "") -> Response:
    due = context.study.due()
    if not due:
        return context.page("review_end.html", next_due=context.study.progress().next_due)
    first = due[0]
    if isinstance(first.item, Card):
        turned = shown == f"{first.bank.id}/{first.item.id}"
        return context.page(
            "card.html", due=first, left=len(due), shown=turned, recalls=RECALL_LABELS
        )
    return _ask(context, first.bank, first.item, REVIEW)


@router.post("/review/{bank_id}/{item}")
def rate(
    context: CurrentContext, bank_id: str, item: str, recall: Annotated[Recall, Form()]
) -> Response:
    for due in context.study.due():  # a card that was rated a moment ago is no longer among them
        if (due.bank.id, due.item.id) == (bank_id, item) and isinstance(due.item, Card):
            context.study.rate(due.bank, due.item, recall)
    return redirect("/review")


def _ask(context: RequestContext, bank: Bank, question: Question, round: int) -> Response:
    return redirect(_address(context.site.library.ask(bank, question), round))


def _address(asked: Asked, round: int) -> str:
    return quote(f"/quizzes/{asked.bank}/{asked.id}") + f"?round={round}&seed={asked.seed}"


def _drawn(context: RequestContext, bank_id: str, item: str, seed: int) -> tuple[Bank, Asked]:
    try:
        bank, found = context.study.find(bank_id, item)
    except UserError:
        raise Refusal(404) from None
    if isinstance(found, Card):
        raise Refusal(404)
    return bank, context.site.library.ask(bank, found, seed)


def _question_page(
    context: RequestContext, bank: Bank, asked: Asked, round: int, status: int = 200, **values: Any
) -> Response:
    reply = context.store.reply((asked.bank, asked.id), round, asked.seed)
    if round == REVIEW:
        due = context.study.due()
        reasons = (d.reason for d in due if (d.bank.id, d.item.id) == (asked.bank, asked.id))
        values |= {"left": len(due), "reason": next(reasons, bank.title)}
    else:
        values |= {"left": len(context.study.sitting(bank, round).remaining)}
    verdict = None if reply is None else mark(asked, reply)
    values |= {"reviewing": round == REVIEW, "round": round, "letters": LETTERS}
    return context.page("question.html", status, bank=bank, asked=asked, verdict=verdict, **values)
