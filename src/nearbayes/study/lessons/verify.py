"""Finds the dead links and the broken formulas in a course's lessons."""

from collections.abc import Iterator

from nearbayes.course import Course
from nearbayes.locale import tr
from nearbayes.study.lessons import Lesson, Lessons, Link
from nearbayes.study.lessons.document import lesson_link, read_lesson, walk
from nearbayes.study.quiz.bank import Bank, located
from nearbayes.study.quiz.formulas import latex_problems
from nearbayes.study.quiz.library import Library
from nearbayes.study.quiz.verify import known_mistakes
from nearbayes.text import LANGUAGES, Text, UserError


def problems(course: Course) -> list[Text]:
    """Return one line for each problem in a lesson, or in a bank's link to one."""
    library = Library(course)
    found: list[Text] = []
    try:
        for lesson in library.lessons.by_name.values():
            found += _in_text(library.lessons, lesson)
        for bank in library.banks.values():
            found += _in_bank(library.lessons, bank)
        found += _in_settings(library)
    except UserError as error:
        found.append(error.text)
    return list(dict.fromkeys(found))


def _link_problems(lessons: Lessons, link: Link) -> Iterator[Text]:
    if link.lesson not in lessons.by_name:
        yield tr("the course has no lesson {name!r}. Correct the link.").format(name=link.lesson)
        return
    for language in LANGUAGES if link.section else ():
        document = read_lesson(lessons.by_name[link.lesson], language)
        if link.section not in document.sections:
            message = tr("{file} has no section {id!r}. End a heading with {{#{id}}}.")
            yield message.format(file=document.path.name, id=link.section)


def _in_bank(lessons: Lessons, bank: Bank) -> Iterator[Text]:
    links = {f"$.questions[{n}].lesson": q.lesson for n, q in enumerate(bank.questions)}
    links |= {f"$.goals[{n}].lesson": goal.lesson for n, goal in enumerate(bank.goals)}
    for path, written in links.items():
        for cause in _link_problems(lessons, Link.parse(written)) if written else ():
            yield located(bank.where(path), cause)


def _in_text(lessons: Lessons, lesson: Lesson) -> Iterator[Text]:
    for document in (read_lesson(lesson, language) for language in LANGUAGES):
        for line, token in walk(document.tokens):
            causes: list[Text] = []
            address = str(token.attrs.get("href", token.attrs.get("src")))
            if token.type.startswith("math_"):
                causes += latex_problems(token.content)
            elif token.type == "link_open" and (link := lesson_link(address, lesson.name)):
                causes += _link_problems(lessons, link)
            elif token.type == "image" and not document.figure(address):
                causes.append(tr("the lessons' folder has no image {name!r}.").format(name=address))
            yield from (located(f"{document.path}:{line}", cause) for cause in causes)


def _in_settings(library: Library) -> Iterator[Text]:
    course, lessons = library.course, library.lessons.by_name.values()
    tasks = {name for assignment in course.assignments.values() for name in assignment.task_names}
    mistakes = known_mistakes(course) if any(lesson.mistakes for lesson in lessons) else set()
    for lesson in lessons:
        causes = [
            cause
            for section in (*lesson.tasks, *lesson.mistakes)
            for cause in _link_problems(library.lessons, Link(lesson.name, section))
        ]
        for field, names, known in (
            ("quizzes", lesson.quizzes, {*library.banks}),
            ("tasks", sum(lesson.tasks.values(), ()), tasks),
            ("mistakes", sum(lesson.mistakes.values(), ()), mistakes),
        ):
            message = tr("`{field}` names {name!r}, which the course does not have.")
            causes += [message.format(field=field, name=n) for n in names if n not in known]
        yield from (located(str(lesson.settings_path), cause) for cause in causes)
