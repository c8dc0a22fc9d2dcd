"""Scores each task of one attempt, with the release's points and the marks that staff gave."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from nearbayes.scoring.answers import answers_in, marked_answer, own_answers
from nearbayes.scoring.records import Result, TaskGrade
from nearbayes.store.records import Answer, Attempt, Mark, Release, TaskScore

_NO_MARK = Mark("", "", None, None)


def task_grades(result: Result, attempt: Attempt) -> tuple[TaskGrade, ...]:
    """Score any of a result's attempts as it was handed in, with the marks of its own answers."""
    return scorer_of(replace(result, answers=own_answers(attempt))).grades(attempt)


def scorer_of(result: Result) -> "Scorer":
    points = {task.name: task.max_score for task in result.tasks}
    by_hand = frozenset(task.name for task in result.tasks if task.by_hand)
    release = Release(result.assignment, points, by_hand)
    return Scorer(release, result.all_marks, result.attempts, result.answers)


class Scorer:
    """Scores any of one student's `attempts`.

    `answers` are the written answers that count, whichever attempt does.
    """

    def __init__(
        self,
        release: Release,
        marks: Iterable[Mark],
        attempts: Sequence[Attempt],
        answers: Mapping[str, Answer],
    ) -> None:
        self._points, self._by_hand = release.points, release.manual
        self._attempts, self._answers = attempts, answers
        self._marks: dict[str, list[Mark]] = {}
        for mark in sorted(marks, key=lambda mark: -mark.id):
            self._marks.setdefault(mark.task, []).append(mark)

    def mark(self, task: str, attempt: Attempt | None) -> Mark | None:
        """Return the attempt's own mark for a task, or else the newest one for the same answer.

        A written question has the mark of the answer that counts. Work on paper has no answer.
        """
        if not (marks := self._marks.get(task)):
            return None
        if task in self._by_hand:
            own, answer = [], self._answers[task].digest if task in self._answers else None
        elif attempt:
            own = [mark for mark in marks if mark.attempt == attempt.id]
            answer = answers_in(attempt).get(task)
        else:
            return marks[0]
        alike = (mark for mark in marks if marked_answer(mark, self._attempts) == answer)
        return own[0] if own else next(alike, None)

    def marks(self, attempt: Attempt | None) -> tuple[Mark, ...]:
        return tuple(filter(None, (self.mark(task, attempt) for task in sorted(self._marks))))

    def was_lowered(self, attempt: Attempt) -> bool:
        """Whether staff lowered an automatic score in the attempt while it counted."""
        marks = {m.task: m.score for m in self.marks(attempt) if m.counted == attempt.id}
        return bool(marks) and any(
            (score := marks.get(grade.name)) is not None and score < (grade.auto or 0)
            for grade in self.grades(attempt)
        )

    def can_score(self, attempt: Attempt) -> bool:
        """Whether it has been graded, or staff have marked every one of its tasks."""
        if attempt.report:
            return True
        own = (mark for marks in self._marks.values() for mark in marks)
        marked = {m.task for m in own if m.attempt == attempt.id and m.score is not None}
        return bool(marked) and marked >= self._points.keys()

    def grades(self, attempt: Attempt | None) -> tuple[TaskGrade, ...]:
        scores = {score.name: score for score in attempt.scores} if attempt else {}
        return tuple([self._grade(task, scores.get(task), attempt) for task in self._points])

    def code_scores(self, attempt: Attempt) -> tuple[dict[str, float], dict[str, float]]:
        """Return an attempt's points without the written answers, and what held tasks claim."""
        points, by_hand = self._points, self._by_hand
        if self._marks.keys() - by_hand or any(score.claimed for score in attempt.scores):
            code = [task for task in self.grades(attempt) if not task.by_hand]
            held = {task.name: task.claimed for task in code if task.is_held}
            return {task.name: task.score or 0 for task in code}, held
        # Most students have no marks, and then this gives the same several times as quickly.
        scores = [s for s in attempt.scores if s.name in points and s.name not in by_hand]
        return {score.name: _scaled(score, points[score.name]) for score in scores}, {}

    def _grade(self, task: str, found: TaskScore | None, attempt: Attempt | None) -> TaskGrade:
        points, by_hand = self._points[task], task in self._by_hand
        score = auto = status = mistake = None
        claimed = 0.0
        if found and found.claimed and not by_hand:
            status, claimed = found.status, _scaled(replace(found, score=found.claimed), points)
        elif found and not self._waits_for_staff(found):
            score = auto = _scaled(found, points)
            status, mistake = found.status, found.mistake
        elif found and not by_hand:
            auto = 0.0  # the model answer fails this test too: it has nbgrader's 0, and waits
        mark = self.mark(task, attempt) or _NO_MARK
        manual = auto if mark.score is None and mark.bonus else mark.score
        if manual is not None:
            score = manual = round(manual + mark.bonus, 2) if mark.bonus else manual
            status = "passed" if round(score, 2) >= round(points, 2) else "failed"
        return TaskGrade(
            name=task,
            max_score=points,
            score=score,
            status=status,
            auto=auto,
            manual=manual,
            comment=mark.comment,
            mistake=mistake,
            items=mark.items,
            bonus=mark.bonus,
            by_hand=by_hand,
            claimed=claimed,
        )

    def _waits_for_staff(self, found: TaskScore) -> bool:
        """Whether only a mark can score the task. A question with no answer simply scores 0."""
        if found.name in self._by_hand:
            return found.status != "missing" or found.name in self._answers
        return found.status == "unmarked"


def _scaled(score: TaskScore, points: float) -> float:
    """Return the score out of the release's `points`, which may differ from the grader's."""
    if points == score.max_score:
        return score.score
    share = score.score / score.max_score if score.max_score else score.status == "passed"
    return points if share == 1 else round(share * points, 2)
