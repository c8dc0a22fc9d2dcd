"""Lines up the statements of two programs, for showing them side by side."""

from collections import defaultdict
from collections.abc import Mapping

from msgspec import Struct

from nearbayes.classroom.similarity.programs import PlacedLine
from nearbayes.text import Text

MAX_GAP = 4  # lines of comments, blanks or other code that one passage may span


class Passage(Struct, frozen=True):
    """Lines `first` to `last` of the `source` of one of a submission's `code_files`.

    `place` names the first line as the student sees it, which in a notebook is by its cell.
    """

    file: str
    first: int
    last: int
    place: Text


def matching_passages(
    ours: list[PlacedLine], theirs: list[PlacedLine], weights: Mapping[int, float]
) -> list[tuple[Passage, Passage]]:
    """Pair the statements that share a feature with a weight, and join neighbours into passages."""
    partners = _partners(ours, theirs, weights)
    runs: list[list[int]] = []
    for at in sorted(partners):
        last = runs[-1][-1] if runs else None
        if (
            last is not None
            and _are_close(ours[last], ours[at])
            and _are_close(theirs[partners[last]], theirs[partners[at]])
        ):
            runs[-1].append(at)
        else:
            runs.append([at])
    return [
        (_passage([ours[at] for at in run]), _passage([theirs[partners[at]] for at in run]))
        for run in runs
    ]


def _partners(
    ours: list[PlacedLine], theirs: list[PlacedLine], weights: Mapping[int, float]
) -> dict[int, int]:
    """Pair up statements by their positions: those with rare features, then equal neighbours."""
    holders: dict[int, list[int]] = defaultdict(list)
    for at in reversed(range(len(theirs))):
        for feature in theirs[at].features:
            holders[feature].append(at)
    shared = [
        (-weights[feature], at, kind, feature)
        for at, line in enumerate(ours)
        for kind, feature in enumerate(line.features)
        if feature in weights and feature in holders
    ]
    partners: dict[int, int] = {}
    taken: set[int] = set()

    def pair(mine: int, other: int) -> bool:
        free = mine not in partners and other not in taken
        inside = 0 <= mine < len(ours) and 0 <= other < len(theirs)
        if free and inside and ours[mine].features[0] == theirs[other].features[0]:
            partners[mine] = other
            taken.add(other)
            return True
        return False

    for _, at, _, feature in sorted(shared):
        while at not in partners and holders[feature]:
            pair(at, holders[feature].pop())
    for at, other in list(partners.items()):
        for step in (1, -1):
            distance = step
            while pair(at + distance, other + distance):
                distance += step
    return partners


def _are_close(one: PlacedLine, other: PlacedLine) -> bool:
    gap = max(one.first - other.last, other.first - one.last)
    return one.file is other.file and gap <= MAX_GAP


def _passage(lines: list[PlacedLine]) -> Passage:
    file, first = lines[0].file, min(line.first for line in lines)
    return Passage(file.file, first, max(line.last for line in lines), file.place(first))
