"""The pages of quizzes and review.

Each question and card has an address of its own, and each form is answered by a redirect, so Back,
reloading and the language switch show the same item. A right answer is sent only after the reply.
"""

from typing import Annotated, Any
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Form, Query
from fastapi.responses import Response

from nearbayes.locale import tr
from nearbayes.store.history import REVIEW
from nearbayes.store.records import now
from nearbayes.study.practice import MAX_EXPLANATION
from nearbayes.study.quiz.bank import Bank, Card, Question
from nearbayes.study.quiz.draw import LETTERS, Asked
from nearbayes.study.quiz.marking import mark
from nearbayes.study.quiz.numbers import Unreadable
from nearbayes.study.quiz.schedule import EXPLAINED_LABELS, RECALL_LABELS, Due, Recall, workload
from nearbayes.text import Text, UserError
from nearbayes.web.request.context import CurrentContext, RequestContext
from nearbayes.web.request.forms import redirect
from nearbayes.web.request.refusal import Refusal

router = APIRouter()

MAX_REPLY = 200
Round = Annotated[int, Query(ge=0, le=10**6)]
Seed = Annotated[int, Query(ge=0, lt=2**63)]
NOTHING_PICKED = tr("Pick an answer first.")


@router.get("/quizzes")
def banks(context: CurrentContext) -> Response:
    study = context.study
    answered = {bank.id: study.answered_in_pass(bank) for bank in study.banks}
    return context.page("quizzes.html", banks=study.progress().banks, answered=answered, now=now())


@router.get("/quizzes/{bank_id}")
def go_on(context: CurrentContext, bank_id: str, round: Round = 0) -> Response:
    """Go to the next question of the unfinished pass or, at the end of `round`, sum it up."""
    bank = next((bank for bank in context.study.banks if bank.id == bank_id), None)
    if bank is None and bank_id in context.graded_quizzes:
        return redirect(quote(f"/graded/{bank_id}"))
    if bank is None:
        raise Refusal(404)
    quiz_pass = context.study.quiz_pass(bank, round or None)
    if quiz_pass.remaining:
        return _ask(context, bank, quiz_pass.remaining[0], quiz_pass.round)
    progress, so_far = (context.study.bank_progress(bank, n) for n in (quiz_pass.round, None))
    return context.page("quiz_end.html", bank=bank, progress=progress, to_review=so_far.missed)


@router.get("/quizzes/{bank_id}/{item}")
def question(
    context: CurrentContext,
    bank_id: str,
    item: str,
    round: Round,
    seed: Seed,
    typed: str | None = None,
) -> Response:
    """Show a draw, with its verdict once it is answered. `typed` is a reply that was unreadable."""
    bank, asked = _drawn(context, bank_id, item, seed)
    reply = context.store.reply((asked.bank, asked.id), round, asked.seed)
    problem = _problem(asked, typed) if reply is None and typed is not None else None
    values: dict[str, Any] = {"bank": bank, "asked": asked, "round": round, "reply": reply}
    values |= {"typed": typed or "", "problem": problem, "reviewing": round == REVIEW}
    if round == REVIEW:
        due = context.study.due()
        entry = _entry(due, bank_id, item)
        values |= {"workload": workload(due), "reason": entry.reason if entry else bank.title}
    else:
        number = [question.id for question in bank.questions].index(item) + 1
        values |= {"number": number, "left": len(context.study.quiz_pass(bank, round).remaining)}
    if asked.kind == "explain":
        values |= {"recalls": EXPLAINED_LABELS, "max_length": MAX_EXPLANATION}
    else:
        values |= {"verdict": None if reply is None else mark(asked, reply), "letters": LETTERS}
    template = "explanation.html" if asked.kind == "explain" else "question.html"
    return context.page(template, 400 if problem else 200, **values)


@router.post("/quizzes/{bank_id}/{item}")
def answer(
    context: CurrentContext,
    bank_id: str,
    item: str,
    round: Round,
    seed: Seed,
    reply: Annotated[list[str] | None, Form()] = None,
    recall: Annotated[Recall | None, Form()] = None,
) -> Response:
    _, asked = _drawn(context, bank_id, item, seed)
    typed = ",".join(reply or ())
    try:
        if asked.kind == "explain" and recall:
            context.study.rate_explanation(asked, typed, recall, round)
            return redirect("/review" if round == REVIEW else f"{_bank_address(asked)}?{round=}")
        context.study.answer(asked, typed[:MAX_REPLY], round)
    except Unreadable:
        return redirect(f"{_address(asked, round)}&{urlencode({'typed': typed[:MAX_REPLY]})}")
    return redirect(_address(asked, round))


@router.get("/review")
def review(context: CurrentContext) -> Response:
    due = context.study.due()
    if not due:
        return context.page("review_end.html", next_due=context.study.progress().next_due)
    bank, item = due[0].bank, due[0].item
    if isinstance(item, Card):
        return redirect(quote(f"/review/{bank.id}/{item.id}"))
    return _ask(context, bank, item, REVIEW)


@router.get("/review/{bank_id}/{item}")
def card(context: CurrentContext, bank_id: str, item: str, shown: bool = False) -> Response:
    """Show a card. One that is no longer due, as after Back, cannot be rated again."""
    _, found = _found(context, bank_id, item)
    if not isinstance(found, Card):
        raise Refusal(404)
    due = context.study.due()
    values: dict[str, Any] = {"due": _entry(due, bank_id, item), "workload": workload(due)}
    return context.page("card.html", card=found, shown=shown, recalls=RECALL_LABELS, **values)


@router.post("/review/{bank_id}/{item}")
def rate(
    context: CurrentContext, bank_id: str, item: str, recall: Annotated[Recall, Form()]
) -> Response:
    due = _entry(context.study.due(), bank_id, item)  # a card that was just rated is not due
    if due and isinstance(due.item, Card):
        context.study.rate(due.bank, due.item, recall)
    return redirect("/review")


def _ask(context: RequestContext, bank: Bank, question: Question, round: int) -> Response:
    return redirect(_address(context.site.library.ask(bank, question), round))


def _bank_address(asked: Asked) -> str:
    return quote(f"/quizzes/{asked.bank}")


def _address(asked: Asked, round: int) -> str:
    return f"{_bank_address(asked)}/{quote(asked.id)}?round={round}&seed={asked.seed}"


def _entry(due: list[Due], bank_id: str, item: str) -> Due | None:
    return next((d for d in due if (d.bank.id, d.item.id) == (bank_id, item)), None)


def _found(context: RequestContext, bank_id: str, item: str) -> tuple[Bank, Question | Card]:
    try:
        return context.study.find(bank_id, item)
    except UserError:
        raise Refusal(404) from None


def _drawn(context: RequestContext, bank_id: str, item: str, seed: int) -> tuple[Bank, Asked]:
    bank, found = _found(context, bank_id, item)
    if isinstance(found, Card):
        raise Refusal(404)
    return bank, context.site.library.ask(bank, found, seed)


def _problem(asked: Asked, typed: str) -> Text | None:
    """Return why a reply cannot be marked. Whether it is right is never told here."""
    if asked.kind == "explain" and not typed.strip():
        return tr("Write your explanation first.")
    try:
        mark(asked, typed)
    except Unreadable as error:
        return NOTHING_PICKED if asked.choices else error.text
    return None
