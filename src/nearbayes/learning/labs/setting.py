"""The language, the data and the output that a running lab script has been given."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass

from nearbayes.learning.labs.datasets import Dataset
from nearbayes.learning.labs.output import Block
from nearbayes.learning.labs.terminal import print_block
from nearbayes.text import Language


@dataclass(frozen=True)
class Setting:
    """What the runner gives a script. The defaults are for one that runs on its own."""

    language: Language = "en"
    datasets: dict[str, Dataset] | None = None
    show: Callable[[Block], None] = print_block


SETTING: ContextVar[Setting] = ContextVar("setting")
