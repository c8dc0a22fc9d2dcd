"""The result that counts: a pure function of the attempts, the policy and the manual marks."""

from nearbayes.scoring.answers import answers_in, own_answers
from nearbayes.scoring.counting import own_results, result
from nearbayes.scoring.records import EXCLUSIONS, Result, TaskGrade
from nearbayes.scoring.student_view import Outlook, as_shown, outlook
from nearbayes.scoring.tasks import scorer_of, task_grades
from nearbayes.scoring.total import Total, course_total

__all__ = [
    "EXCLUSIONS",
    "Outlook",
    "Result",
    "TaskGrade",
    "Total",
    "answers_in",
    "as_shown",
    "course_total",
    "outlook",
    "own_answers",
    "own_results",
    "result",
    "scorer_of",
    "task_grades",
]
