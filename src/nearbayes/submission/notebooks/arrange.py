"""Puts a student's cells and the source's tests into one notebook, however theirs was damaged."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from msgspec import Struct
from msgspec.structs import replace

from nearbayes.course.notebooks import SourceCell
from nearbayes.course.notebooks.otter import checked_questions, is_ignored
from nearbayes.files.notebook import Cell

_ADDED = SourceCell(Cell())


class Step(Struct, frozen=True):
    """A cell of the notebook that is graded.

    `text` is what is run for the score, and `public` is the same without hidden tests. `original`
    is the source cell that it stands for, or a blank one. `cell` and `number` are from the
    student's notebook, and are None for a cell that had to be put back.
    """

    kind: str
    text: str
    public: str
    original: SourceCell
    cell: Cell | None = None
    number: int | None = None

    @property
    def is_added(self) -> bool:
        return self.original is _ADDED

    def is_run(self, by_otter: bool) -> bool:
        """Whether it is code with no tag that says to skip it. Only staff can tag a locked cell."""
        cell = self.cell if self.cell and not self.original.locked else self.original.cell
        is_skipped = cell.has_tag("skip-execution") or (by_otter and is_ignored(cell))
        return self.kind == "code" and not is_skipped

    @property
    def is_untouched(self) -> bool:
        """Whether the cell is as it was released, white space aside."""
        return not self.is_added and _same(self.public, self.original.released)

    @property
    def is_written(self) -> bool:
        """Whether the cell holds something that the student wrote."""
        return bool(self.text.strip()) and not self.original.locked and not self.is_untouched


def solved(originals: Sequence[SourceCell], header_cells: int) -> list[Step]:
    """Return the instructor's own notebook, numbered as in its file, which lacks the header."""
    numbered = enumerate(originals, 1 - header_cells)
    steps = [
        Step(c.kind, c.solved, c.released if c.locked else c.solved, c, c.cell, max(number, 0))
        for number, c in numbered
    ]
    return _at_their_checks(steps)


def arranged(originals: Sequence[SourceCell], cells: Sequence[Cell]) -> list[Step]:
    """Return the student's cells in their order, with each named source cell just once."""
    places, copies = _by_identity(originals, cells)
    _by_text(originals, cells, places, copies)
    _by_position(originals, cells, places, copies)
    matched = {place: originals[index] for index, place in places.items()}
    restored = _restored(originals, places, len(cells))
    steps: list[Step] = []
    for place, cell in enumerate(cells):
        steps += restored.get(place, [])
        if place not in copies:
            steps.append(_step(matched.get(place, _ADDED), cell, place + 1))
    return _at_their_checks(steps + restored.get(len(cells), []))


def _at_their_checks(steps: list[Step]) -> list[Step]:
    """Move each of otter's tests behind the last cell that checks its question, or to the end."""
    tests = {step.original.question: step for step in steps if step.original.question}
    others = [step for step in steps if not step.original.question]
    checks = [checked_questions(step.cell) if tests and step.cell else [] for step in others]
    last = {name: place for place, names in enumerate(checks) for name in names if name in tests}
    moved = []
    for place, step in enumerate(others):
        here = (name for name in last if last[name] == place)
        moved += [step, *(replace(tests[name], number=step.number) for name in here)]
    return moved + [replace(tests[name], number=None) for name in tests if name not in last]


def _step(original: SourceCell, cell: Cell | None, number: int | None) -> Step:
    if original.locked:
        return Step(original.kind, original.restored, original.released, original, cell, number)
    text = cell.text if cell else ""
    # As in nbgrader, an answer gets its own type back.
    kind = cell.cell_type if cell and not original.name else original.kind
    return Step(kind, text, text, original, cell, number)


def _same(first: str, second: str) -> bool:
    return first.split() == second.split()


def _by_identity(
    originals: Sequence[SourceCell], cells: Sequence[Cell]
) -> tuple[dict[int, int], set[int]]:
    """Find the place of each source cell that kept its ID, and those of its unchanged copies.

    Of several with one ID, an answer is the last that was changed, and a test is the last that was
    not. Changed copies are the student's own cells.
    """
    by_name: dict[str, list[int]] = {}
    by_id: dict[str, list[int]] = {}
    names = {original.name for original in originals} - {""}
    for place, cell in enumerate(cells):
        if (name := str(cell.section("nbgrader").get("grade_id"))) in names:
            by_name.setdefault(name, []).append(place)
        elif cell.id:
            by_id.setdefault(str(cell.id), []).append(place)
    places: dict[int, int] = {}
    copies: set[int] = set()
    for index, source in enumerate(originals):
        if source.name and (found := by_name.get(source.name) or by_id.pop(source.cell.id, None)):
            unchanged = [place for place in found if _same(cells[place].text, source.released)]
            changed = [place for place in found if place not in unchanged]
            places[index] = ((changed if source.solution else unchanged) or found)[-1]
            copies |= set(unchanged) - {places[index]}
    return places, copies


def _by_text(
    originals: Sequence[SourceCell], cells: Sequence[Cell], places: dict[int, int], copies: set[int]
) -> None:
    """Add the cells that still have their released text: first in order, then if they moved."""
    known = {place: index for index, place in places.items()}
    ours: list[object] = [
        index if index in places else " ".join(original.released.split()) or object()
        for index, original in enumerate(originals)
    ]
    theirs: list[object] = [
        object() if place in copies else known.get(place, " ".join(cell.text.split()))
        for place, cell in enumerate(cells)
    ]
    for block in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks():
        places.update({block.a + step: block.b + step for step in range(block.size)})
    taken = set(places.values())
    free = {key: place for place, key in enumerate(theirs) if place not in taken}
    for index, key in enumerate(ours):
        if index not in places and key in free and ours.count(key) == 1:
            places[index] = free.pop(key)


def _by_position(
    originals: Sequence[SourceCell], cells: Sequence[Cell], places: dict[int, int], copies: set[int]
) -> None:
    """Add each remaining answer: the likeliest free cell between its neighbours in the source."""
    for index, original in enumerate(originals):
        if index in places or not original.solution:
            continue
        start = max((place for other, place in places.items() if other < index), default=-1) + 1
        taken = {*places.values(), *copies}
        end = min((place for place in places.values() if place >= start), default=len(cells))
        likeness = {
            place: _likeness(original.released, cells[place].text)
            for place in range(start, end)
            if place not in taken and cells[place].cell_type == original.kind
        }
        if likeness:
            places[index] = max(likeness, key=likeness.__getitem__)


def _likeness(stub: str, text: str) -> tuple[bool, int]:
    """Say whether there is any text, and how many of the stub's lines it has kept."""
    lines = [{line.strip() for line in each.split("\n")} - {""} for each in (stub, text)]
    return bool(lines[1]), len(lines[0] & lines[1])


def _restored(
    originals: Sequence[SourceCell], places: dict[int, int], end: int
) -> dict[int, list[Step]]:
    """Return the named cells that were deleted, by the place before which each goes back.

    A test goes after the cells that the student added there, since they may hold the answer. Other
    cells go before those, since they may hold what the answer needs.
    """
    restored: dict[int, list[Step]] = {}
    place = 0
    for index, original in enumerate(originals):
        if index in places:
            place = max(place, places[index] + 1)
        elif original.name:
            if original.is_test:
                place = min((other for other in places.values() if other >= place), default=end)
            restored.setdefault(place, []).append(_step(original, None, None))
    return restored
