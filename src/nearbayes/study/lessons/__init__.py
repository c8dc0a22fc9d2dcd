"""A course's lessons, and the section of a lesson that treats each task and mistake."""

from functools import cached_property
from pathlib import Path

from msgspec import Struct

from nearbayes.course import Course, read_record
from nearbayes.locale import tr
from nearbayes.report import TaskResult
from nearbayes.text import COMMA, LANGUAGES, Language, Text, UserError


class Link(Struct, frozen=True):
    """A lesson, or one section of it. Authors write it as `lesson` or `lesson#section`."""

    lesson: str
    section: str = ""

    @classmethod
    def parse(cls, written: str) -> "Link":
        return cls(*written.split("#", 1))

    @property
    def command(self) -> str:
        return f"nearbayes lesson {self.lesson} {self.section}".rstrip()

    @property
    def advice(self) -> Text:
        """The line that sends a learner there from a terminal or a returned file."""
        return tr("Read about it: {command}").format(command=self.command)


class Lesson(Struct, frozen=True, forbid_unknown_fields=True):
    """One lesson, with the settings from its optional `lessons/NAME.yaml`.

    `tasks` and `mistakes` list, under a section's id, what that section treats.
    """

    folder: Path
    name: str
    order: int = 0
    quizzes: tuple[str, ...] = ()
    tasks: dict[str, tuple[str, ...]] = {}
    mistakes: dict[str, tuple[str, ...]] = {}

    @property
    def settings_path(self) -> Path:
        return self.folder / f"{self.name}.yaml"

    def path(self, language: Language) -> Path:
        """Return the Markdown file in this language, or else the one that there is."""
        endings = (f"{language}.md", "md", *(f"{other}.md" for other in LANGUAGES))
        paths = [self.folder / f"{self.name}.{ending}" for ending in endings]
        return next(filter(Path.is_file, paths), paths[1])


class Lessons:
    """The lessons in a course's `lessons/` folder, which may be absent."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.folder = course.root / "lessons"

    @cached_property
    def by_name(self) -> dict[str, Lesson]:
        """Every lesson, in teaching order."""
        stems = {path.with_suffix("") for path in self.folder.glob("[!.]*.md")}
        names = {stem.stem if stem.suffix[1:] in LANGUAGES else stem.name for stem in stems}
        found = sorted(map(self._read, names - {"README"}), key=lambda one: (one.order, one.name))
        return {lesson.name: lesson for lesson in found}

    def named(self, name: str) -> Lesson:
        if name not in self.by_name:
            message = tr("There is no lesson {name!r}. Choose one of: {known}.")
            raise UserError(message.format(name=name, known=COMMA.join(self.by_name)))
        return self.by_name[name]

    def link(self, written: str) -> Link | None:
        """Return what a question or goal links to, if this course has that lesson."""
        link = Link.parse(written)
        return link if link.lesson in self.by_name else None

    def for_task(self, task: str, mistake: str | None = None) -> Link | None:
        """Return where to read about a task, or about a mistake that was named in it.

        The closest match wins: `task/mistake`, the mistake, the task, the assignment's lesson.
        """
        if not self.by_name:
            return None
        own = [a.name for a in self.course.assignments.values() if task in a.task_names]
        lessons = sorted(self.by_name.values(), key=lambda lesson: lesson.name not in own)
        links = [
            Link(lesson.name, section)
            for name in (f"{task}/{mistake}", mistake)
            for lesson in lessons
            for section, names in lesson.mistakes.items()
            if name in names
        ]
        links += [
            Link(lesson.name, section)
            for lesson in lessons
            for section, names in lesson.tasks.items()
            if task in names
        ]
        links += [Link(lesson.name) for lesson in lessons if lesson.name in own]
        return next(iter(links), None)

    def advice(self, task: TaskResult) -> Text | None:
        """Return the line that says where the mistake that was named in a task is treated."""
        named = task.mistake not in (None, "not-implemented")
        link = self.for_task(task.name, task.mistake) if named else None
        return link.advice if link else None

    def _read(self, name: str) -> Lesson:
        lesson = Lesson(self.folder, name)
        if lesson.settings_path.is_file():
            return read_record(lesson.settings_path, Lesson, folder=self.folder, name=name)
        order = assignment.order if (assignment := self.course.assignments.get(name)) else 0
        return Lesson(self.folder, name, order)
