"""Sums a class's rows over its students. The instructor's own trials are left out."""

from msgspec import Struct

from nearbayes.store.database import Database


class Misses(Struct, frozen=True):
    """Of the students who answered a question, how many were wrong the first time."""

    bank: str
    question: str
    missed: int
    answered: int


def most_missed(database: Database) -> list[Misses]:
    rows = database.run(
        "SELECT bank, question, sum(NOT correct) AS missed, count(*) FROM answers WHERE id IN"
        " (SELECT min(id) FROM answers WHERE learner != '' GROUP BY learner, bank, question)"
        " GROUP BY bank, question HAVING missed ORDER BY missed DESC, count(*), bank, question"
    )
    return [Misses(*row) for row in rows]


def assignments_with_work(database: Database) -> set[str]:
    sql = "SELECT assignment FROM attempts WHERE learner != '' UNION SELECT assignment FROM marks"
    return {name for (name,) in database.run(sql)}
