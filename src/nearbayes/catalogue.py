"""Known-wrong implementations, as a file under `graders/mistakes/` declares them.

    catalogue = Catalogue()

    missing_root = catalogue.mistake("missing-root", "You left out the root...", "你漏了开方……")

    @missing_root.on("euclidean")
    def squared_distance(x, y): ...

    @catalogue.probes("euclidean")
    def points(rng):
        yield [0, 0], [3, 4]

A submission that answers the probes as a wrong implementation does has made that mistake. One
that returns the right items in any other order has made the one with the id `wrong-order`, if its
task has such a mistake.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, TypeVar

from numpy.random import default_rng

from nearbayes.text import Text

Decorated = TypeVar("Decorated", bound=Callable[..., Any])


def _call(function: Callable[..., Any], *args: object) -> Any:
    return function(*args)


@dataclass(frozen=True)
class Probes:
    """Hand-sized argument tuples for one task, and how to get a plain value from each."""

    generate: Callable[[Any], Iterable[tuple[Any, ...]]]
    observe: Callable[..., Any]

    def inputs(self) -> list[tuple[Any, ...]]:
        """Return the same inputs for every class and student, as `verify` has tried them."""
        return list(self.generate(default_rng(0)))


@dataclass(frozen=True)
class Implementation:
    """One way of making a mistake in one task."""

    mistake: "Mistake"
    task: str
    function: Callable[..., Any]


@dataclass(frozen=True)
class Mistake:
    """A mistake that has a name, and what a student is told about it."""

    id: str
    explanation: Text | None
    catalogue: "Catalogue" = field(repr=False)

    def on(self, *tasks: str) -> Callable[[Decorated], Decorated]:
        """Register one way of making this mistake. A task may have several."""

        def register(function: Decorated) -> Decorated:
            self.catalogue.implementations += [Implementation(self, t, function) for t in tasks]
            return function

        return register


class Catalogue:
    """One assignment's probes and wrong implementations.

    `reference` gains the solution's functions once the file has been loaded.
    """

    def __init__(self) -> None:
        self.reference = SimpleNamespace()
        self.implementations: list[Implementation] = []
        self.probes_of: dict[str, Probes] = {}

    def mistake(self, id: str, en: str = "", zh: str = "") -> Mistake:
        """Declare a mistake. One that any task can make, such as `mutates-input`, needs no text."""
        return Mistake(id, Text(en or zh, zh or en) if en or zh else None, self)

    def probes(
        self, *tasks: str, observe: Callable[..., Any] = _call
    ) -> Callable[[Decorated], Decorated]:
        """Register a generator of valid arguments. It is given a NumPy random generator."""

        def register(generate: Decorated) -> Decorated:
            self.probes_of.update(dict.fromkeys(tasks, Probes(generate, observe)))
            return generate

        return register

    def explanation(self, task: str, id: str) -> Text | None:
        """Return the wording written for this task or, failing that, for another."""
        found = [i for i in self.implementations if i.mistake.id == id and i.mistake.explanation]
        found.sort(key=lambda implementation: implementation.task != task)
        return found[0].mistake.explanation if found else None
