"""Works out a student's course total from their results and the class's categories."""

from collections.abc import Iterable

from msgspec import Struct

from nearbayes.scoring.records import Result
from nearbayes.store.records import Category


class Total(Struct, frozen=True):
    """The results that count, each with its weight, and the assignments `dropped` as the lowest."""

    weighted: list[tuple[Result, float]]
    dropped: set[str]

    @property
    def percent(self) -> float | None:
        """The weighted mean of the percentages, or None while any of them awaits a score."""
        if not self.weighted or any(result.awaits_score for result, _ in self.weighted):
            return None
        return round(100 * self.earned / self.weight, 2)

    @property
    def earned(self) -> float:
        return sum(weight * result.score / result.max_score for result, weight in self.weighted)

    @property
    def weight(self) -> float:
        return sum(weight for _, weight in self.weighted)

    def of(self, results: Iterable[Result]) -> "Total":
        """Return the part of the total that these results make up."""
        names = {result.assignment for result in results}
        return Total([pair for pair in self.weighted if pair[0].assignment in names], self.dropped)


def course_total(results: Iterable[Result], categories: Iterable[Category]) -> Total:
    """Share each category's weight among its work. Other work has the weight that its rules give.

    Excused work is left out first, and then a category's lowest, but never all of it.
    """
    counted = [each for each in results if each.policy.weight and each.max_score]
    counted = [each for each in counted if not each.excused]
    weights, dropped = {each.assignment: each.policy.weight for each in counted}, set[str]()
    for category in categories:
        members = [each for each in counted if each.policy.category == category.name]
        if not any(each.awaits_score for each in members):
            members.sort(key=lambda each: (each.score / each.max_score, -each.policy.weight))
            dropped |= {each.assignment for each in members[:-1][: category.drop]}
        kept = [each.assignment for each in members if each.assignment not in dropped]
        whole = sum(weights[name] for name in kept)
        weights |= {name: category.weight * weights[name] / whole for name in kept}
    counted = [each for each in counted if each.assignment not in dropped]
    return Total([(each, w) for each in counted if (w := weights[each.assignment])], dropped)
