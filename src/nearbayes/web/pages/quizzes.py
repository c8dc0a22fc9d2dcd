"""Quizzes and review. A draw's address names its seed; its key is sent only once it is answered."""

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Form, Query
from fastapi.responses import Response

from nearbayes.quiz.bank import Bank, Card, Question
from nearbayes.quiz.draw import LETTERS, Asked
from nearbayes.quiz.history import REVIEW
from nearbayes.quiz.marking import mark
from nearbayes.quiz.numbers import Unreadable
from nearbayes.quiz.schedule import RECALL_LABELS, Recall
from nearbayes.text import Text, UserError
from nearbayes.web.refusal import Refusal
from nearbayes.web.visit import Visit, Visitor, redirect

router = APIRouter()

Round = Annotated[int, Query(ge=0, le=10**6)]
Seed = Annotated[int, Query(ge=0, lt=2**63)]
NOTHING_PICKED = Text("Pick an answer first.", "请先选择答案。")


@router.get("/quizzes")
def banks(visit: Visitor) -> Response:
    return visit.page("quizzes.html", banks=visit.study.progress().banks)


@router.get("/quizzes/{bank_id}")
def sit(visit: Visitor, bank_id: str, round: Round = 0) -> Response:
    """Go to the next question of the unfinished pass or, at the end of `round`, sum it up."""
    bank = next((bank for bank in visit.study.banks if bank.id == bank_id), None)
    if bank is None:
        raise Refusal(404)
    sitting = visit.study.sitting(bank, round or None)
    if sitting.remaining:
        return _ask(visit, bank, sitting.remaining[0], sitting.round)
    return visit.page("quiz_end.html", bank=bank, standing=visit.study.standing(bank))


@router.get("/quizzes/{bank_id}/{item}")
def question(visit: Visitor, bank_id: str, item: str, round: Round, seed: Seed) -> Response:
    return _question_page(visit, *_drawn(visit, bank_id, item, seed), round)


@router.post("/quizzes/{bank_id}/{item}")
def answer(
    visit: Visitor,
    bank_id: str,
    item: str,
    round: Round,
    seed: Seed,
    reply: Annotated[list[str] | None, Form()] = None,
) -> Response:
    bank, asked = _drawn(visit, bank_id, item, seed)
    typed = ",".join(reply or ())[:200]
    try:
        visit.study.answer(asked, typed, round)
    except Unreadable as error:
        problem = NOTHING_PICKED if asked.choices else error.text
        return _question_page(visit, bank, asked, round, 400, problem=problem, typed=typed)
    return redirect(_address(asked, round))


@router.get("/review")
def review(visit: Visitor, shown: str = "") -> Response:
    due = visit.study.due()
    if not due:
        return visit.page("review_end.html", next_due=visit.study.progress().next_due)
    first = due[0]
    if isinstance(first.item, Card):
        turned = shown == f"{first.bank.id}/{first.item.id}"
        return visit.page(
            "card.html", due=first, left=len(due), shown=turned, recalls=RECALL_LABELS
        )
    return _ask(visit, first.bank, first.item, REVIEW)


@router.post("/review/{bank_id}/{item}")
def rate(visit: Visitor, bank_id: str, item: str, recall: Annotated[Recall, Form()]) -> Response:
    for due in visit.study.due():  # a card that was rated a moment ago is no longer among them
        if (due.bank.id, due.item.id) == (bank_id, item) and isinstance(due.item, Card):
            visit.study.rate(due.bank, due.item, recall)
    return redirect("/review")


def _ask(visit: Visit, bank: Bank, question: Question, round: int) -> Response:
    return redirect(_address(visit.site.library.ask(bank, question), round))


def _address(asked: Asked, round: int) -> str:
    return quote(f"/quizzes/{asked.bank}/{asked.id}") + f"?round={round}&seed={asked.seed}"


def _drawn(visit: Visit, bank_id: str, item: str, seed: int) -> tuple[Bank, Asked]:
    try:
        bank, found = visit.study.find(bank_id, item)
    except UserError:
        raise Refusal(404) from None
    if isinstance(found, Card):
        raise Refusal(404)
    return bank, visit.site.library.ask(bank, found, seed)


def _question_page(
    visit: Visit, bank: Bank, asked: Asked, round: int, status: int = 200, **values: Any
) -> Response:
    reply = visit.store.reply((asked.bank, asked.id), round, asked.seed)
    if round == REVIEW:
        due = visit.study.due()
        reasons = (d.reason for d in due if (d.bank.id, d.item.id) == (asked.bank, asked.id))
        values |= {"left": len(due), "reason": next(reasons, bank.title)}
    else:
        values |= {"left": len(visit.study.sitting(bank, round).remaining)}
    verdict = None if reply is None else mark(asked, reply)
    values |= {"reviewing": round == REVIEW, "round": round, "letters": LETTERS}
    return visit.page("question.html", status, bank=bank, asked=asked, verdict=verdict, **values)
