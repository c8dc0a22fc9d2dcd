"""Scores each task of one attempt, with the release's points and the marks that staff gave."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from nearbayes.learning.answers import answers_in, marked_answer
from nearbayes.learning.results.records import Result, TaskGrade
from nearbayes.store.records import Answer, Attempt, Mark, Release, TaskScore

_NO_MARK = Mark("", "", None, None)


def task_grades(result: Result, attempt: Attempt) -> tuple[TaskGrade, ...]:
    """Score any of a result's attempts with its points, and no marks but those of held tasks."""
    release = Release(result.assignment, {task.name: task.max_score for task in result.tasks})
    return Scorer(release, (), (), {}, result.settled).grades(attempt)


class Scorer:
    """Scores any of one student's attempts, which are `ordered` by hand-in.

    `answers` are the written answers that count, whichever attempt does. `settled` has the scores
    that staff gave to held tasks, by task and answer; those in `marks` are added to it.
    """

    def __init__(
        self,
        release: Release,
        marks: Sequence[Mark],
        ordered: Sequence[Attempt],
        answers: Mapping[str, Answer],
        settled: Mapping[tuple[str, str | None], float] = {},
    ) -> None:
        self._points, self._by_hand = release.points, release.manual
        self._marks = {mark.task: mark for mark in marks}
        self._ordered, self._answers = ordered, answers
        self.settled = dict(settled) | {
            (mark.task, answers_in(attempt).get(mark.task)): given.score
            for mark in marks
            for given in mark.history
            if given.score is not None and (attempt := self._held_in(given.attempt, mark.task))
        }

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

    def code_total(self, attempt: Attempt) -> tuple[float, float]:
        """Add up an attempt's points without the written answers, and what held tasks claim."""
        points, by_hand = self._points, self._by_hand
        if self._marks.keys() - by_hand or any(score.claimed for score in attempt.scores):
            code = [task for task in self.grades(attempt) if not task.by_hand]
            return sum(t.score or 0 for t in code), sum(t.claimed for t in code if t.is_held)
        # Most students have no marks, and then this is the same sum and several times as quick.
        scores = [s for s in attempt.scores if s.name in points and s.name not in by_hand]
        return sum([_scaled(score, points[score.name]) for score in scores]), 0

    def has_lapsed(self, mark: Mark, attempt: Attempt | None) -> bool:
        """Whether the marked answer was replaced. A held task's mark stays with its attempt."""
        return not (self.applies(mark, attempt) or self._held_in(mark.attempt, mark.task))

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
        score = auto = status = mistake = settled = None
        claimed = 0.0
        if found and found.claimed and not by_hand:
            status, claimed = found.status, _scaled(replace(found, score=found.claimed), points)
            settled = self.settled.get((task, answers_in(attempt)[task]))
        elif found and not self._waits_for_staff(found):
            score = auto = _scaled(found, points)
            status, mistake = found.status, found.mistake
        elif found and not by_hand:
            auto = 0.0  # the model answer fails this test too: it has nbgrader's 0, and waits
        mark = self._marks.get(task)
        own = mark if mark and self.applies(mark, attempt) else _NO_MARK
        manual = settled if own.score is None else own.score
        if manual is None and mark and attempt and auto:
            manual = min((cap for cap in self._caps(mark, attempt) if cap < auto), default=None)
        if manual is None and own.extra:
            manual = auto
        if manual is not None:
            score = manual = round(manual + own.extra, 2) if own.extra else manual
            status = "passed" if round(score, 2) >= round(points, 2) else "failed"
        return TaskGrade(
            *(task, points, score, status, auto, manual),
            *(own.comment, mistake, own.items, own.extra, by_hand, claimed),
        )

    def _held_in(self, number: int | None, task: str) -> Attempt | None:
        """Return the attempt with this id, if the task's pass is not confirmed in it."""
        own = (attempt for attempt in self._ordered if attempt.id == number)
        return next((a for a in own if any(s.claimed and s.name == task for s in a.scores)), None)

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
        for given in mark.history:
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
    return points if share == 1 else round(share * points, 2)
