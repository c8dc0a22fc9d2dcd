"""The pages of a graded quiz: its rules and attempts, the paper in progress, and a marked one."""

from typing import Annotated

from fastapi import APIRouter, Depends
from fastapi.responses import JSONResponse, Response

from nearbayes.classroom import papers
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.quizzes import quiz_name
from nearbayes.locale import tr
from nearbayes.scoring import outlook
from nearbayes.scoring.policy import closing_time, feedback_shown
from nearbayes.store.records import Policy, now
from nearbayes.study.quiz.draw import LETTERS
from nearbayes.study.quiz.paper import Paper
from nearbayes.text import Text
from nearbayes.web.request.context import CurrentContext
from nearbayes.web.request.forms import redirect
from nearbayes.web.request.refusal import Refusal
from nearbayes.web.staff.shared import class_mode

router = APIRouter(prefix="/graded/{bank}")

ONLY_STUDENTS = tr("Only students take a graded quiz. Try its questions under Quizzes.")
OBJECTIONS = {
    "typo": tr(
        "Nothing has been handed in, because a reply cannot be read. Correct it or erase it."
    ),
    "tab": tr("Some replies were changed in another tab. Check them, and submit again."),
    "blank": tr("Answer a question first."),
}


def _gradebook(context: CurrentContext, bank: str) -> Gradebook:
    if context.is_staff:
        raise Refusal(403, ONLY_STUDENTS)
    if bank not in context.graded_quizzes:
        raise Refusal(404)
    return class_mode(context).gradebook(context.database)


StudentGradebook = Annotated[Gradebook, Depends(_gradebook)]


@router.get("")
def quiz(
    context: CurrentContext, book: StudentGradebook, bank: str, objection: str = ""
) -> Response:
    release, result = context.graded_quizzes[bank]
    at = now()
    ahead = outlook(result, book.late_rule, at)
    paper = papers.open_paper(book, release.name, context.learner, result.policy, at)
    return context.page(
        "graded.html",
        release=release,
        result=result,
        ahead=ahead,
        late_rule=book.late_rule.under(result.policy),
        scores=feedback_shown(result.policy, at) != "none",
        paper=paper,
        saved=paper and _status(paper),
        seconds=paper and _seconds_left(paper, result.policy),
        objection=paper and OBJECTIONS.get(objection),
        letters=LETTERS,
        max_reply=papers.MAX_REPLY,
        now=at,
    )


@router.post("/begin")
def begin(context: CurrentContext, book: StudentGradebook, bank: str) -> Response:
    papers.begin(book, context.library, quiz_name(bank), context.learner, context.received)
    return redirect(f"/graded/{bank}")


@router.post("/replies")
async def save(context: CurrentContext, bank: str) -> Response:
    """Save the replies that differ from what the page was given, so that no tab undoes another."""
    if context.is_staff:
        raise Refusal(403, ONLY_STUDENTS)
    form, student = await context.request.form(), context.learner
    before = {key.removeprefix("was/"): form[key] for key in form if key.startswith("was/")}
    shown = {id: ",".join(map(str, form.getlist(f"reply/{id}"))).strip() for id in before}
    edits = {id: (str(before[id]), reply) for id, reply in shown.items()}

    def change(book: Gradebook) -> tuple[Paper, Policy, str | None]:
        release = book.find_release(quiz_name(bank))
        if not (release and release.bank and release.is_shown(now())):
            raise Refusal(404)
        number = context.form.get("paper", "")
        saved, policy = papers.save_replies(book, release, student, number, edits, context.received)
        objection = _objection(saved, shown) if "submit" in form else None
        if "submit" in form and not objection:
            papers.submit(book, context.library, release, student, saved)
        return saved, policy, objection

    context.close()  # hundreds may wait here at once
    saved, policy, objection = await class_mode(context).writer.run(change)
    if context.is_fetch:
        problems = {id: text[context.language] for id, text in saved.problems().items()}
        status = _status(saved)[context.language]
        answer = {"replies": saved.replies, "problems": problems, "status": status}
        return JSONResponse(answer | {"seconds": _seconds_left(saved, policy)})
    return redirect(f"/graded/{bank}?objection={objection}" if objection else f"/graded/{bank}")


@router.get("/attempts/{number}")
def marked(context: CurrentContext, book: StudentGradebook, bank: str, number: int) -> Response:
    """Show a paper that has been handed in, with as much of its marking as may be seen."""
    release, result = context.graded_quizzes[bank]
    if not (attempt := next((a for a in result.attempts if a.id == number), None)):
        raise Refusal(404)
    keys = bank not in context.withheld_banks
    return context.page(
        "graded_attempt.html",
        release=release,
        result=result,
        attempt=attempt,
        paper=papers.paper_of(book, attempt),
        letters=LETTERS,
        keys=keys,
        verdicts=keys or result.policy.feedback == "full",
    )


def _objection(paper: Paper, shown: dict[str, str]) -> str | None:
    if paper.replies != {id: reply for id, reply in shown.items() if reply}:
        return "tab"
    if not paper.replies:
        return "blank"
    return "typo" if paper.problems() else None


def _seconds_left(paper: Paper, policy: Policy) -> float | None:
    """Return a timed paper's time. The page is sent no time of day, as its clock may be wrong."""
    ends = closing_time(policy, paper.began)
    return (ends - now()).total_seconds() if ends and policy.minutes else None


def _status(paper: Paper) -> Text:
    status = tr("Replies saved: {count} of {total}.")
    return status.format(count=len(paper.replies), total=len(paper.questions))
