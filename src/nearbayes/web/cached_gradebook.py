"""A gradebook that works out again only the results whose inputs have changed."""

from collections.abc import Iterable

from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.people import Person
from nearbayes.learning.results import Result

TABLES = ("attempts", "marks", "extensions", "written")
"""Every table with rows of a student's own that their result depends on."""

Cache = dict[str, dict[str, tuple[object, Result]]]
"""By assignment and student, a result and what it was worked out from."""


class CachedGradebook(Gradebook):
    """A gradebook with a cache. It reads all inputs each time, so it follows any process."""

    cache: Cache

    def results(self, name: str, people: Iterable[Person] | None = None) -> dict[str, Result]:
        people = list(self.people().values() if people is None else people)
        if len(people) == 1:
            return super().results(name, people)
        version = self.database.run("PRAGMA data_version")
        rules = hash((repr(self.release(name)), repr(self.late_rule)))
        rows = [self._hashes(table, name) for table in TABLES]
        inputs = {p.id: (rules, p.section, [each.get(p.id) for each in rows]) for p in people}
        known = dict(self.cache.get(name, {}))
        if stale := [p for p in people if p.id not in known or known[p.id][0] != inputs[p.id]]:
            fresh = super().results(name, stale)
            known |= {student: (inputs[student], result) for student, result in fresh.items()}
            if self.database.run("PRAGMA data_version") == version:  # or the hashes may be older
                self.cache[name] = known
        return {person.id: known[person.id][1] for person in people}

    def _hashes(self, table: str, name: str) -> dict[str, int]:
        joined = "CAST(group_concat(value) AS BLOB)"
        sql = f"SELECT learner, {joined} FROM {table} WHERE assignment = ? GROUP BY learner"
        return {student: hash(values) for student, values in self.database.run(sql, name)}
