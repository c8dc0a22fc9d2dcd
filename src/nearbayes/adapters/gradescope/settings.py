"""The settings that travel in a Gradescope autograder's zip."""

from msgspec import Struct

from nearbayes.text import Language


class AutograderSettings(Struct):
    """The contents of `autograder.json`.

    `megabytes` caps the homework's memory, so that it fails one task before Gradescope, which
    allows 768 MB in all, ends the whole run. `trust` allows grading with no protection at all.
    """

    assignment: str
    language: Language
    seed: int
    megabytes: int = 384
    trust: bool = False
