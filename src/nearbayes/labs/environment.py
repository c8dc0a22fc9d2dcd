"""The language, the data and the output that a running script has been given."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass

from nearbayes.labs.data import Dataset
from nearbayes.labs.output import Block
from nearbayes.text import Language


@dataclass(frozen=True)
class Environment:
    language: Language
    datasets: dict[str, Dataset]
    show: Callable[[Block], None]


CURRENT: ContextVar[Environment] = ContextVar("environment")
