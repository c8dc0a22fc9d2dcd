"""Lists what learners read of an assignment that is only partly translated."""

import ast

from nearbayes.course import Assignment, Course
from nearbayes.course.handout import stub_source, task_docs
from nearbayes.grading.feedback.mistake_matching import load_catalogue
from nearbayes.text import has_chinese


def untranslated(course: Course, assignment: Assignment) -> list[str]:
    """Return the places that have no Chinese. An assignment in a single language has none."""
    if assignment.runner != "pytest":
        return []
    # Each place, with its English and its Chinese.
    texts = {"title": (assignment.title.en, assignment.title.zh)}
    stub = ast.parse(stub_source(course, assignment, "en"))
    docs = task_docs(course, assignment, "en")
    texts["zh"] = (ast.get_docstring(stub) or "", assignment.zh)
    for task in assignment.tasks:
        texts[f"{task.name}.zh"] = (docs.get(task.name, ""), task.zh)
        for number, hint in enumerate(task.hints, 1):
            texts[f"{task.name}.hints[{number}]"] = (hint.en, hint.zh)
    catalogue = load_catalogue(course, assignment)
    for wrong in catalogue.implementations:
        if said := catalogue.explanation(wrong.task, wrong.mistake.id):
            texts[f"mistakes/{wrong.mistake.id}"] = (said.en, said.zh)
    if not any(has_chinese(zh) and zh != en for en, zh in texts.values()):
        return []
    return [place for place, (en, zh) in texts.items() if en and not has_chinese(en + zh)]
