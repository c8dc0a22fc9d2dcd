"""Compares the work that counts in a class, and describes each pair for staff."""

from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.similarity.evidence import Passage
from nearbayes.classroom.similarity.given import stub_and_model
from nearbayes.classroom.similarity.programs import code_files
from nearbayes.classroom.similarity.ranking import MODEL_ANSWER, Pair, similar_pairs
from nearbayes.locale import tr
from nearbayes.store import attempts
from nearbayes.submission.pick import read_files
from nearbayes.text import COMMA, Text

MAX_PASSAGES = 3
PLACES = Text.verbatim("[{one} ~ {other}]")


def pairs_in_class(book: Gradebook, name: str, limit: int) -> list[Pair]:
    """Rank the students by the attempt that counts. Work that is not graded yet has no failures."""
    course, database = book.folder.course, book.database
    assignment = course.assignment(name)
    work = (
        (read_files(student, attempts.files(database, a), assignment), attempts.report(database, a))
        for student, result in book.results(name).items()
        if (a := result.work)
    )
    return similar_pairs(assignment, work, *stub_and_model(course, assignment), limit)


def compared_code(book: Gradebook, name: str, pair: Pair) -> list[dict[str, str]]:
    """Return each side's code by file. The pair's passages are lines of it."""
    assignment, sides = book.folder.course.assignment(name), []
    for student in pair.students:
        if student == MODEL_ANSWER:
            _, work = stub_and_model(book.folder.course, assignment)
        else:
            attempt = book.result(name, student).work
            files = attempts.files(book.database, attempt) if attempt else {}
            work = read_files(student, files, assignment)
        sides.append({file.file: file.source for file in code_files(work, assignment)})
    return sides


def pair_json(pair: Pair) -> dict[str, object]:
    return {
        "students": pair.students,
        "score": pair.score,
        "passages": [
            [{"file": side.file, "lines": [side.first, side.last]} for side in sides]
            for sides in pair.passages
        ],
        "failures": [{"task": each.task, "others": each.others} for each in pair.failures],
    }


def pair_line(pair: Pair, book: Gradebook) -> Text:
    who, evidence = describe_pair(pair, book)
    line = tr("{score:6.1f}  {who}: {evidence}")
    return line.format(score=pair.score, who=who, evidence=evidence)


def describe_pair(pair: Pair, book: Gradebook) -> tuple[Text, Text]:
    """Name the two, and say what they share, with their longest passages."""
    one, other = (None if s == MODEL_ANSWER else book.student(s) for s in pair.students)
    first, second = (person.label if person else tr("the model answer") for person in (one, other))
    who = tr("{one} and {other}").format(one=first, other=second)
    longest = sorted(pair.passages, key=lambda sides: -_length(sides[0]))[:MAX_PASSAGES]
    evidence = []
    if longest:
        places = COMMA.join(PLACES.format(one=a.place, other=b.place) for a, b in longest)
        lines = sum(_length(ours) for ours, _ in pair.passages)
        evidence.append(
            tr("{lines} lines match, as at {places}").format(lines=lines, places=places)
        )
    for failure in pair.failures:
        same = tr("same wrong outputs in {task} (others with them: {others})")
        evidence.append(same.format(task=failure.task, others=failure.others))
    if one and other and one.group and one.group == other.group:
        evidence.append(tr("both are in the group {group}").format(group=one.group))
    return who, tr("; ").join(evidence)


def _length(passage: Passage) -> int:
    return passage.last - passage.first + 1
