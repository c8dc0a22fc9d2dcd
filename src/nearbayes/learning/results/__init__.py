"""The result that counts: a pure function of the attempts, the policy and the manual marks."""

from nearbayes.learning.results.counting import course_total, own_results, result
from nearbayes.learning.results.records import EXCLUSIONS, Result, TaskGrade
from nearbayes.learning.results.scoring import scorer_of, task_grades
from nearbayes.learning.results.student_view import Outlook, as_shown, outlook

__all__ = [
    "EXCLUSIONS",
    "Outlook",
    "Result",
    "TaskGrade",
    "as_shown",
    "course_total",
    "outlook",
    "own_results",
    "result",
    "scorer_of",
    "task_grades",
]
