"""Links to lessons, and a learner's path through them. Templates have these as `lessons`."""

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import quote

from markupsafe import Markup

from nearbayes.locale import tr
from nearbayes.store.records import now
from nearbayes.study.lessons import Lessons, Link, path
from nearbayes.study.lessons.document import read_lesson
from nearbayes.study.lessons.path import PathStep
from nearbayes.text import Language, Text
from nearbayes.web.request.markdown import lesson_address

if TYPE_CHECKING:
    from nearbayes.study.progress import GoalProgress
    from nearbayes.web.request.context import RequestContext


class LessonLinks:
    """Links to the lessons for one request. Each is empty where the course has no such lesson."""

    def __init__(self, context: "RequestContext") -> None:
        self._context = context
        self._lessons = context.site.library.lessons
        self._labs = context.site.interactives | context.site.scripts

    @property
    def names(self) -> list[str]:
        return list(self._lessons.by_name)

    def title(self, name: str) -> str:
        return _title(self._lessons, Link(name), self._context.language)

    def to(self, written: str) -> Markup:
        """Return a link to `lesson` or `lesson#section`."""
        return _anchor(self._lessons, self._lessons.link(written), self._context.language)

    def for_task(self, task: str, mistake: str | None = None) -> Markup:
        return _task_anchor(self._lessons, task, mistake, self._context.language)

    def for_goal(self, goal: "GoalProgress") -> Markup:
        return _anchor(self._lessons, self._context.study.goal_link(goal), self._context.language)

    @cached_property
    def steps(self) -> dict[str, list[PathStep]]:
        """The steps that go with each lesson, for this learner."""
        progress, visits = self._context.progress, self._context.store.visits()
        results, labs = self._context.results, self._labs.values()
        closed = {name for name, result in results.items() if not result.can_be_improved(now())}
        return {
            name: path.steps_of(lesson, labs, progress, visits, closed)
            for name, lesson in self._lessons.by_name.items()
        }

    @property
    def current(self) -> str | None:
        return path.current(self.steps) if self.names else None

    def next_step(self, name: str) -> PathStep | None:
        return path.next_step(self.steps[name])

    def step_after(self, kind: str, name: str) -> PathStep | None:
        """Return the next step in a lesson that has this one, or else in the current lesson."""

        def is_this(step: PathStep) -> bool:
            return (step.kind, step.name) == (kind, name)

        if not self.names:
            return None
        own = {lesson: steps for lesson, steps in self.steps.items() if any(map(is_this, steps))}
        begun = {lesson: steps for lesson, steps in own.items() if steps[0].done}
        lesson = path.current(begun) or path.current(own) or self.current
        step = self.next_step(lesson) if own and lesson else None
        return None if step is None or is_this(step) else step

    def describe(self, step: PathStep) -> tuple[str, Text | str]:
        """Return the address and the title of a step."""
        site, name = self._context.site, quote(step.name)
        if step.kind == "lesson":
            return f"/lessons/{name}", self.title(step.name)
        if step.kind == "assignment":
            return f"/assignments/{name}", site.course.assignment(step.name).title
        if step.kind == "quiz":
            return f"/quizzes/{name}", site.library.banks[step.name].title
        return self._labs[step.name].url, self._labs[step.name].title


def _title(lessons: Lessons, link: Link, language: Language) -> str:
    document = read_lesson(lessons.by_name[link.lesson], language)
    return document.sections.get(link.section, document.title)


def _anchor(lessons: Lessons, link: Link | None, language: Language) -> Markup:
    if link is None:
        return Markup()
    label = tr("Read: {title}").format(title=_title(lessons, link, language))[language]
    return Markup('<a class="reading" href="{}">{}</a>').format(lesson_address(link), label)


@lru_cache(1024)  # an assignment's page has a dozen of these
def _task_anchor(lessons: Lessons, task: str, mistake: str | None, language: Language) -> Markup:
    return _anchor(lessons, lessons.for_task(task, mistake), language)
