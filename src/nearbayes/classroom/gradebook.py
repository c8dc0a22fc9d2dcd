"""Reads a class's record: its people, its releases and each student's results."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cache, partial
from typing import TypeVar

from msgspec import convert

from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.people import Person, Roster
from nearbayes.learning.policy import LateRule, own_policy
from nearbayes.learning.results import Result, result
from nearbayes.locale import tr
from nearbayes.store.database import Database
from nearbayes.store.overview import assignments_with_work
from nearbayes.store.records import (
    Answer,
    Attempt,
    Change,
    Extension,
    Mark,
    Policy,
    Release,
    Role,
    User,
)
from nearbayes.text import Text, UserError

T = TypeVar("T", Answer, Attempt, Mark, Extension)

NOT_RELEASED = tr(
    "{name} has not been released. Release it first (nearbayes class release {name})."
)


class Gradebook:
    """The record of one class. `classroom.changes` and `classroom.collect` add to it."""

    def __init__(
        self,
        folder: ClassFolder,
        database: Database,
        late_plugin: Callable[[str, float, float], float | None] | None = None,
    ) -> None:
        self.folder, self.database, self.settings = folder, database, folder.settings
        self.zone = self.settings.zone
        self.late_rule = LateRule(self.settings.late_percent_per_day, self.zone, late_plugin)

    def user(self, name: str) -> User | None:
        return self.database.record(User, "users", learner=name)

    def people(self, role: Role = "student", dropped: bool = False) -> dict[str, Person]:
        """Return the students, or the assistants, or those who have been dropped, by id."""
        users = sorted(self.database.records(User, "users"), key=lambda user: user.id)
        return {u.id: person_of(u) for u in users if (u.role, u.dropped) == (role, dropped)}

    def roster(self) -> Roster:
        """Return everyone whose work or row can be matched. Dropped students are among them."""
        return Roster([*self.people().values(), *self.people(dropped=True).values()])

    def student(self, name: str) -> Person:
        """Return the student with this id, or explain why there is none."""
        user = self.user(name)
        if user and user.role == "student" and user.dropped:
            message = tr(
                "{id} has been dropped. Take them back first (nearbayes class drop {id} --undo)."
            )
            raise UserError(message.format(id=name))
        return person_of(user) if user and user.role == "student" else self.roster().person(name)

    def find_release(self, name: str) -> Release | None:
        return self.database.record(Release, "releases", assignment=name)

    def releases(self) -> dict[str, Release]:
        """Return the assignments that have been generated, hidden ones too, then the quizzes."""
        course, stored = self.folder.course, self.database.records(Release, "releases")
        known = [r for r in stored if (r.points or r.visible) and r.name in course.names]
        known.sort(key=lambda release: (course.assignment(release.name).order, release.name))
        return {release.name: release for release in known} | self.quizzes()

    def quizzes(self) -> dict[str, Release]:
        """Return the graded quizzes, by their names in the gradebook."""
        stored = self.database.records(Release, "releases")
        return {r.name: r for r in sorted(stored, key=lambda release: release.name) if r.bank}

    def title(self, name: str) -> Text:
        release = self.release(name)
        return release.title if release.bank else self.folder.course.assignment(name).title

    def release(self, name: str) -> Release:
        release = self.find_release(name)
        if not (release and release.bank):
            self.folder.course.assignment(name)
        if not (release and (release.points or release.visible)):
            raise UserError(NOT_RELEASED.format(name=name))
        return release

    def results(self, name: str, people: Iterable[Person] | None = None) -> dict[str, Result]:
        """Return the result of each of these people, or of every student, by id."""
        release = self.release(name)
        people = list(self.people().values() if people is None else people)
        attempts = self._by_student(Attempt, "attempts", name, people)
        marks = self._by_student(Mark, "marks", name, people)
        extensions = self._by_student(Extension, "extensions", name, people)
        answers = self._by_student(Answer, "written", name, people)
        results = {}
        for person in people:
            extension = extensions[person.id][0] if person.id in extensions else None
            policy = own_policy(release.policy, person.section, extension, self.zone)
            own = attempts.get(person.id, ()), marks.get(person.id, ())
            saved = answers.get(person.id, ())
            results[person.id] = result(
                person.id, release, policy, *own, self.late_rule, bool(extension), saved
            )
        return results

    def policies(self, release: Release, people: Iterable[Person]) -> dict[str, Policy]:
        """Return each of these people's own policy, by id, without working out their results."""
        found = self.database.records(Extension, "extensions", assignment=release.name)
        extensions = {extension.learner: extension for extension in found}
        own = cache(partial(own_policy, release.policy, zone=self.zone))
        return {person.id: own(person.section, extensions.get(person.id)) for person in people}

    def result(self, name: str, student: str) -> Result:
        return self.results(name, [self.student(student)])[student]

    def graded_assignments(self) -> list[str]:
        """Return the assignments that count: those that students see, or that have work."""
        used = assignments_with_work(self.database)
        return [
            name for name, release in self.releases().items() if release.visible or name in used
        ]

    def changes(self, assignment: str | None = None, student: str | None = None) -> list[Change]:
        """Return the audit trail, oldest first."""
        found = self.database.records(Change, "changes", assignment=assignment, learner=student)
        return sorted(found, key=lambda change: change.at)

    def _by_student(
        self, kind: type[T], table: str, name: str, people: Collection[Person]
    ) -> dict[str, list[T]]:
        only = [person.id for person in people]
        grouped: dict[str, list[T]] = defaultdict(list)
        for record in self.database.records(kind, table, assignment=name, learner=only):
            grouped[record.learner].append(record)
        return grouped


def person_of(user: User) -> Person:
    return convert({**user.person, "id": user.id}, Person)
