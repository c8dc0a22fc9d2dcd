"""Shows a graded quiz in nbgrader's gradebook, as one notebook with a cell for each question."""

from collections.abc import Mapping
from uuid import uuid4

from nearbayes.store.database import Database
from nearbayes.store.records import Release


def write_quiz(database: Database, course_id: str, quiz: Release) -> None:
    """Add the quiz's rows to the attached gradebook, and remove those of dropped questions."""
    database.run("INSERT OR IGNORE INTO nb.course VALUES (?)", course_id)
    assignment = _row(database, "assignment", {"name": quiz.name}, course_id=course_id)
    notebook = _row(database, "notebook", {"name": quiz.name, "assignment_id": assignment})
    for question, points in quiz.points.items():
        key = {"name": question, "notebook_id": notebook}
        cell = _row(database, "base_cell", key, type="GradeCell")
        _row(database, "grade_cells", {"id": cell, "max_score": points}, cell_type="code")
    cells = database.run("SELECT id, name FROM nb.base_cell WHERE notebook_id = ?", notebook)
    for cell in (cell for cell, question in cells if question not in quiz.points):
        database.remove("nb.grade", cell_id=cell)
        database.remove("nb.grade_cells", id=cell)
        database.remove("nb.base_cell", id=cell)


def _row(database: Database, table: str, key: Mapping[str, object], **rest: object) -> str:
    """Return the id of the row with this key, after writing it if there is none."""
    where = " AND ".join(f"{column} = ?" for column in key)
    if found := database.run(f"SELECT id FROM nb.{table} WHERE {where}", *key.values()):
        return str(found[0][0])
    row = {"id": uuid4().hex, **key, **rest}
    database.put(f"nb.{table}", **row)
    return str(row["id"])
