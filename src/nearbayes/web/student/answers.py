"""The page on which a student answers a written question."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, File, Form, UploadFile
from fastapi.responses import HTMLResponse, Response

from nearbayes.classroom import answers
from nearbayes.locale import tr
from nearbayes.scoring import as_shown, outlook
from nearbayes.scoring.policy import days_late
from nearbayes.store.database import StoreError
from nearbayes.submission.notebooks.answers import Written, WrittenQuestion
from nearbayes.text import Text, UserError
from nearbayes.web.request.context import CurrentContext, RequestContext
from nearbayes.web.request.forms import Field, Flag, redirect
from nearbayes.web.request.markdown import answer_html, picture_address, prose_html
from nearbayes.web.request.refusal import Refusal, without_paths
from nearbayes.web.staff.shared import class_mode

router = APIRouter(prefix="/assignments/{name}")


CHANGED = tr(
    "Nothing was saved yet: the answer, or what saving it means, has changed since you opened "
    "this page. Read it again, choose any new pictures once more, and save if you agree."
)


class AnswerView:
    """One student's answer to one question, and what saving another now would mean."""

    def __init__(self, context: RequestContext, name: str, task: str) -> None:
        mode = class_mode(context)
        self.context, self.name, self.task, self.now = context, name, task, context.received
        self.assignment, self.book = context.assignment(name), mode.gradebook(context.database)
        if context.is_staff:
            raise Refusal(403, tr("Only students can answer. Staff see answers when they mark."))
        if not (question := answers.questions(self.book, name, context.language).get(task)):
            raise Refusal(404)
        self.question: WrittenQuestion = question
        whole = context.result(name)
        self.result, self.answer = as_shown(whole, self.now), whole.answers.get(task)
        self.grade = next(grade for grade in self.result.tasks if grade.name == task)
        self.written = answers.read_answer(self.book, name, self.answer)
        self.pictures = (*self.written.pictures, *self.written.plots)
        self.ahead = ahead = outlook(whole, mode.late_rule, self.now)
        due, at = whole.policy.due, self.answer and self.answer.at
        is_later = due and at and ahead.days_late > days_late(due, at, self.book.zone)
        self.needs_consent = bool(is_later and ahead.percent and not ahead.closed)
        digest = self.answer and self.answer.digest
        self.seen = f"{digest} {ahead.closed} {ahead.days_late} {ahead.percent:.0f}"

    def page(
        self, status: int = 200, typed: str | None = None, problem: Text | None = None
    ) -> Response:
        saved = answers.saved_answers(self.book, self.name, self.context.learner, self.task)
        others = [each for each in saved if not (self.answer and self.answer.digest == each.digest)]
        return self.context.page(
            "answer.html",
            status,
            view=self,
            typed=typed,
            problem=problem,
            written=answer_html(self.written),
            pictures=list(map(picture_address, self.pictures)),
            others=[(a, answers.read_answer(self.book, self.name, a).text) for a in others[:10]],
            comments={m.answer: m.comment for m in self.result.all_marks if m.task == self.task},
        )


@router.get("/answers/{task:path}")
@router.get("/answers/{task:path}/upload")  # where a form that was refused leaves the browser
def show(context: CurrentContext, name: str, task: str) -> Response:
    return AnswerView(context, name, task).page()


@router.post("/answers/{task:path}/upload")
def save(
    context: CurrentContext,
    name: str,
    task: str,
    seen: Field,
    text: Field = "",
    keep: Annotated[tuple[int, ...], Form()] = (),
    picture: Annotated[tuple[UploadFile, ...], File()] = (),
    late: Flag = False,
) -> Response:
    added = [each.file.read() for each in picture if each.filename]
    view = AnswerView(context, name, task)
    if not view.question.is_text:
        raise Refusal(404)
    try:
        context.site.rates.count("submission", context.learner)
        context.site.rates.count("megabyte", context.learner, sum(map(len, added)) >> 20)
        with context.database.transaction():
            view = AnswerView(context, name, task)
            pictures = (*(old for at, old in enumerate(view.pictures) if at in keep), *added)
            if not view.answer or (text.strip(), pictures) != (view.written.text, view.pictures):
                if seen != view.seen or (view.needs_consent and not late):
                    raise Refusal(409, CHANGED)
                new = Written(text, tuple(dict.fromkeys(pictures)))
                answers.save_answer(view.book, name, context.learner, task, new, context.received)
    except StoreError as error:
        return view.page(503, text, without_paths(error, context.site.mode.language))
    except UserError as error:
        return view.page(409 if error.text == CHANGED else 400, text, error.text)
    return redirect(f"/assignments/{quote(name)}/answers/{quote(task)}")


@router.post("/preview")
def preview(context: CurrentContext, name: str, text: Field = "") -> Response:
    context.assignment(name)
    return HTMLResponse(prose_html(text[: answers.MAX_CHARACTERS]))
