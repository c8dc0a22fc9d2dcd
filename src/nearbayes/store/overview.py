"""Sums a class's rows over its students. Staff's trials are left out."""

from msgspec import Struct

from nearbayes.store.database import Database

_STUDENTS = "SELECT learner FROM users WHERE json_extract(value, '$.role') = 'student'"


class Misses(Struct, frozen=True):
    """Of the students who answered a question, how many were wrong the first time."""

    bank: str
    question: str
    missed: int
    answered: int


def most_missed(database: Database) -> list[Misses]:
    rows = database.run(
        "SELECT bank, question, sum(NOT correct) AS missed, count(*) FROM answers WHERE id IN"
        f" (SELECT min(id) FROM answers WHERE learner IN ({_STUDENTS}"
        " AND NOT json_extract(value, '$.dropped')) GROUP BY learner, bank, question)"
        " GROUP BY bank, question HAVING missed ORDER BY missed DESC, count(*), bank, question"
    )
    return [Misses(*row) for row in rows]


def assignments_with_work(database: Database) -> set[str]:
    work = f"SELECT assignment FROM attempts WHERE learner IN ({_STUDENTS})"
    return {name for (name,) in database.run(f"{work} UNION SELECT assignment FROM marks")}
