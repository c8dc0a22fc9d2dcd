"""Scores each task of one attempt, with the release's points and the marks that staff gave."""

from collections.abc import Mapping, Sequence

from nearbayes.learning.answers import answers_in, marked_answer
from nearbayes.learning.results.records import TaskGrade
from nearbayes.store.records import Answer, Attempt, Mark, Release, ReplacedMark, TaskScore


def task_grades(release: Release, attempt: Attempt | None) -> tuple[TaskGrade, ...]:
    """Score an attempt with the release's points, and without any marks."""
    return Scorer(release, (), (), {}).grades(attempt)


class Scorer:
    """Scores any of one student's attempts, which are `ordered` by hand-in.

    `answers` are the written answers that count, whichever attempt does.
    """

    def __init__(
        self,
        release: Release,
        marks: Sequence[Mark],
        ordered: Sequence[Attempt],
        answers: Mapping[str, Answer],
    ) -> None:
        self._points, self._by_hand = release.points, release.manual
        self._marks = {mark.task: mark for mark in marks}
        self._ordered, self._answers = ordered, answers

    def can_score(self, attempt: Attempt) -> bool:
        """Whether it has been graded, or staff have marked every one of its tasks."""
        if attempt.report:
            return True
        own = (mark for mark in self._marks.values() if mark.attempt == attempt.id)
        marked = {mark.task for mark in own if mark.score is not None}
        return bool(marked) and marked >= self._points.keys()

    def grades(self, attempt: Attempt | None) -> tuple[TaskGrade, ...]:
        scores = {score.name: score for score in attempt.scores} if attempt else {}
        return tuple([self._grade(task, scores.get(task), attempt) for task in self._points])

    def code_total(self, attempt: Attempt) -> float:
        """Add up an attempt's points, without the written answers."""
        points, by_hand = self._points, self._by_hand
        if self._marks.keys() - by_hand:
            return round(sum(t.score or 0 for t in self.grades(attempt) if not t.by_hand), 2)
        # Most students have no marks, and then this is the same sum and several times as quick.
        scores = [s for s in attempt.scores if s.name in points and s.name not in by_hand]
        return round(sum([_scaled(score, points[score.name]) for score in scores]), 2)

    def applies(self, mark: Mark, attempt: Attempt | None) -> bool:
        """Whether the answer to the mark's task is the one that was marked. Paper work has none."""
        if mark.task in self._by_hand:
            answer = self._answers.get(mark.task)
            return (answer and answer.digest) == marked_answer(mark, self._ordered)
        if attempt is None or attempt.id == mark.attempt:
            return True
        return answers_in(attempt).get(mark.task) == marked_answer(mark, self._ordered)

    def _grade(self, task: str, found: TaskScore | None, attempt: Attempt | None) -> TaskGrade:
        points, by_hand = self._points[task], task in self._by_hand
        score = auto = status = mistake = None
        if found and not self._waits_for_staff(found):
            score = auto = _scaled(found, points)
            status, mistake = found.status, found.mistake
        elif found and not by_hand:
            auto = 0.0  # the model answer fails this test too: it has nbgrader's 0, and waits
        if not (mark := self._marks.get(task)):
            return TaskGrade(task, points, score, status, auto, mistake=mistake, by_hand=by_hand)

        own = mark if self.applies(mark, attempt) else Mark(mark.learner, task, None, None)
        manual = own.score
        if manual is None and attempt and auto:
            manual = min((cap for cap in self._caps(mark, attempt) if cap < auto), default=None)
        if manual is None and own.extra:
            manual = auto
        if manual is not None:
            score = manual = round(manual + own.extra, 2)
            status = "passed" if score >= points else "failed"
        return TaskGrade(
            *(task, points, score, status, auto, manual),
            *(own.comment, mistake, own.items, own.extra, by_hand),
        )

    def _waits_for_staff(self, found: TaskScore) -> bool:
        """Whether only a mark can score the task. A question with no answer simply scores 0."""
        if found.name in self._by_hand:
            return found.status != "missing" or found.name in self._answers
        return found.status == "unmarked"

    def _caps(self, mark: Mark, attempt: Attempt) -> list[float]:
        """List the scores to which staff lowered this task, in this answer or in a later attempt.

        Without them, lowering a score would only make another attempt count in full.
        """
        by_id = {each.id: each for each in self._ordered}
        points, answer = self._points[mark.task], answers_in(attempt).get(mark.task)
        caps = []
        marks: list[Mark | ReplacedMark] = [*mark.replaced, mark]
        for given in marks:
            if (score := given.score) is None or not (marked := by_id.get(given.attempt or 0)):
                continue
            lowered = any(score < _scaled(s, points) for s in marked.scores if s.name == mark.task)
            same = answer == answers_in(marked).get(mark.task)
            if lowered and (same or self._is_earlier(attempt, marked)):
                caps.append(score)
        return caps

    def _is_earlier(self, attempt: Attempt, other: Attempt) -> bool:
        if not attempt.times and attempt.id > other.id:  # undated work sorts first, but may be new
            return False
        return self._ordered.index(attempt) < self._ordered.index(other)


def _scaled(score: TaskScore, points: float) -> float:
    """Return the score out of the release's `points`, which may differ from the grader's."""
    if points == score.max_score:
        return score.score
    share = score.score / score.max_score if score.max_score else score.status == "passed"
    return min(round(share * points, 2), points)
