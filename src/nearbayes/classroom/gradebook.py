"""Reads a class's record: its people, its releases and each student's results."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cache, partial
from typing import TypeVar

from msgspec import convert

from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.people import Person, Roster
from nearbayes.locale import tr
from nearbayes.scoring import Result, result
from nearbayes.scoring.policy import LateRule, own_policy
from nearbayes.store import revisions
from nearbayes.store.database import Database
from nearbayes.store.overview import assignments_with_work
from nearbayes.store.records import (
    Answer,
    Attempt,
    Category,
    Change,
    ChosenAttempt,
    Extension,
    Mark,
    Policy,
    Release,
    Role,
    User,
    now,
)
from nearbayes.text import Text, UserError

T = TypeVar("T", Answer, Attempt, Mark, Extension, ChosenAttempt)

Cache = dict[tuple[str, str], tuple[object, Result]]
"""By assignment and student, a result and the revisions that it was worked out from."""

NOT_RELEASED = tr("{name} has not been released. Release it first.")


class Gradebook:
    """The record of one class. Gradebooks that share a `cache` work out each result once."""

    def __init__(
        self,
        folder: ClassFolder,
        database: Database,
        late_plugin: Callable[[str, float, float], float | None] | None = None,
        cache: Cache | None = None,
    ) -> None:
        self._cache = {} if cache is None else cache
        self.folder, self.database, self.settings = folder, database, folder.settings
        self.zone = self.settings.zone
        self.late_rule = LateRule(self.settings.late_percent_per_day, self.zone, late_plugin)

    def user(self, name: str) -> User | None:
        return self.database.record(User, "users", learner=name)

    def people(
        self, role: Role = "student", dropped: bool = False, among: Collection[str] | None = None
    ) -> dict[str, Person]:
        """Return the students, or the assistants, or those who have been dropped, by id."""
        found = self.database.records(User, "users", learner=None if among is None else list(among))
        users = sorted(found, key=lambda user: user.id)
        return {u.id: person_of(u) for u in users if (u.role, u.dropped) == (role, dropped)}

    def roster(self) -> Roster:
        """Return everyone whose work or row can be matched. Dropped students are among them."""
        return Roster([*self.people().values(), *self.people(dropped=True).values()])

    def student(self, name: str) -> Person:
        """Return the student with this id, or explain why there is none."""
        user = self.user(name)
        if user and user.role == "student" and user.dropped:
            message = tr("{id} has been dropped. Take them back first.")
            raise UserError(message.format(id=name), f"nearbayes class drop {name} --undo")
        return person_of(user) if user and user.role == "student" else self.roster().person(name)

    def find_release(self, name: str) -> Release | None:
        return self.database.record(Release, "releases", assignment=name)

    def release_names(self) -> set[str]:
        """Return the names of `releases`, without reading the course's assignments."""
        stored, known = self.database.records(Release, "releases"), self.folder.course.names
        return {r.name for r in stored if r.bank or ((r.points or r.visible) and r.name in known)}

    def releases(self) -> dict[str, Release]:
        """Return the assignments that have been generated, hidden ones too, then the quizzes."""
        quizzes, course = self.quizzes(), self.folder.course
        names = sorted(self.release_names() - quizzes.keys())
        names.sort(key=lambda name: course.assignment(name).order)
        return {name: self.release(name) for name in names} | quizzes

    def quizzes(self) -> dict[str, Release]:
        """Return the graded quizzes, by their names in the gradebook."""
        stored = self.database.records(Release, "releases")
        return {r.name: r for r in sorted(stored, key=lambda release: release.name) if r.bank}

    def title(self, name: str) -> Text:
        release = self.release(name)
        return release.title if release.bank else self.folder.course.assignment(name).title

    def release(self, name: str) -> Release:
        release = self.find_release(name)
        if not (release and release.bank) and name not in self.folder.course.names:
            self.folder.course.assignment(name)  # it says which names there are
        if not (release and (release.points or release.visible)):
            raise UserError(NOT_RELEASED.format(name=name), f"nearbayes class release {name}")
        return release

    def results(self, name: str, people: Iterable[Person] | None = None) -> dict[str, Result]:
        """Return the result of each of these people, or of every student, by id."""
        release = self.release(name)
        people = list(self.people().values() if people is None else people)
        if len(people) == 1:
            return self._work_out(release, people)
        # Read before the rows, so that a result is never older than its revision.
        revised, rules = revisions.of_assignment(self.database, name), (release, self.late_rule)
        inputs = {p.id: (revised.get(p.id), p.section, rules) for p in people}
        cached = {student: self._cache.get((name, student)) for student in inputs}
        known = {s: found[1] for s, found in cached.items() if found and found[0] == inputs[s]}
        fresh = self._work_out(release, [person for person in people if person.id not in known])
        if not self.database.in_transaction:  # which may yet be rolled back
            self._cache |= {(name, s): (inputs[s], result) for s, result in fresh.items()}
        return {student: known.get(student) or fresh[student] for student in inputs}

    def policies(self, release: Release, people: Collection[Person]) -> dict[str, Policy]:
        """Return each of these people's own policy, by id, without working out their results."""
        found = self._by_student(Extension, "extensions", release.name, people)
        extensions = {student: extension for student, (extension,) in found.items()}
        own = cache(partial(own_policy, release.policy, zone=self.zone))
        return {person.id: own(person.section, extensions.get(person.id)) for person in people}

    def result(self, name: str, student: str) -> Result:
        return self.results(name, [self.student(student)])[student]

    def graded_assignments(self) -> list[str]:
        """Return the assignments that count: those that students see, or that have work."""
        used = assignments_with_work(self.database)
        opened = (each for each in self.releases().values() if each.policy.has_opened(now()))
        return [release.name for release in opened if release.visible or release.name in used]

    def categories(self) -> list[Category]:
        return sorted(self.database.records(Category, "categories"), key=lambda each: each.name)

    def changes(self, assignment: str | None = None, student: str | None = None) -> list[Change]:
        """Return the audit trail, oldest first."""
        found = self.database.records(Change, "changes", assignment=assignment, learner=student)
        return sorted(found, key=lambda change: change.at)

    def _work_out(self, release: Release, people: Collection[Person]) -> dict[str, Result]:
        name, results = release.name, {}
        attempts = self._by_student(Attempt, "attempts", name, people)
        marks = self._by_student(Mark, "marks", name, people)
        extensions = self._by_student(Extension, "extensions", name, people)
        answers = self._by_student(Answer, "written", name, people)
        choices = self._by_student(ChosenAttempt, "choices", name, people)
        excused = set(self.database.run("SELECT learner FROM excuses WHERE assignment = ?", name))
        for person in people:
            extension = next(iter(extensions[person.id]), None)
            results[person.id] = result(
                person.id,
                release,
                own_policy(release.policy, person.section, extension, self.zone),
                attempts[person.id],
                marks[person.id],
                self.late_rule,
                extended=bool(extension),
                saved=answers[person.id],
                choice=next(iter(choices[person.id]), None),
                excused=(person.id,) in excused,
            )
        return results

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
