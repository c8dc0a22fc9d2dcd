"""A class folder: its settings, its seed, and where each file lives."""

import re
from contextlib import AbstractContextManager, suppress
from datetime import tzinfo
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo

import msgspec
from dateutil.tz import tzlocal
from filelock import FileLock
from msgspec import Meta, Struct

from nearbayes.course import Course
from nearbayes.files.text import decode
from nearbayes.files.walk import is_safe_name
from nearbayes.files.write import write_file
from nearbayes.locale import tr
from nearbayes.text import Language, UserError

SETTINGS_FILE = "nearbayes.toml"


class ClassSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The contents of `nearbayes.toml`. The built-in course is used unless another is named."""

    language: Language = "en"
    late_percent_per_day: Annotated[float, Meta(ge=0, le=100)] = 0
    timezone: str | None = None
    trust: bool = False
    course: str | None = None
    builtin: bool | None = None

    def __post_init__(self) -> None:
        self.zone  # noqa: B018

    @property
    def zone(self) -> tzinfo:
        return zone_named(self.timezone) if self.timezone else tzlocal()


@lru_cache(8)
def _parsed_settings(data: bytes) -> ClassSettings:
    return msgspec.toml.decode(decode(data), type=ClassSettings)


def zone_named(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        message = tr("There is no time zone {name!r}. Give a name such as Asia/Shanghai.")
        raise UserError(message.format(name=name)) from None


def record_timezone(folder: "ClassFolder", name: str | None = None) -> None:
    """Add this zone, or else the machine's, to settings that name none."""
    if not folder.settings.timezone:
        from tzlocal import get_localzone_name

        with suppress(KeyError, ValueError, UserError):  # a machine's zone may have no name
            zone_named(name := name or get_localzone_name() or "")
            line = f'\n# Times and late days are in this zone.\ntimezone = "{name}"\n'
            write_file(
                folder.settings_path, (decode(folder.settings_path.read_bytes()) + line).encode()
            )


class ClassFolder:
    """The folder that `class init` made. Its layout is nbgrader's, plus `private/`."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.settings_path = self.root / SETTINGS_FILE
        self.private = self.root / "private"
        self.seed_path = self.private / "seed.txt"
        self.store_path = self.private / "nearbayes.db"
        self.gradebook_path = self.root / "gradebook.db"
        self.config_path = self.root / "nbgrader_config.py"

    @classmethod
    def find(cls, start: Path) -> "ClassFolder | None":
        """Return the class folder that is, or holds, `start`."""
        start = start.resolve()
        roots = (path for path in (start, *start.parents) if (path / SETTINGS_FILE).is_file())
        return next(map(cls, roots), None)

    @classmethod
    def open(cls, start: Path) -> "ClassFolder":
        if folder := cls.find(start):
            return folder
        raise UserError(
            tr(
                "{path} is not in a class folder. Go to one, or make one: nearbayes class init DIR"
            ).format(path=start.resolve())
        )

    @property
    def settings(self) -> ClassSettings:
        """The settings, read afresh so that a running server follows an edit."""
        try:
            return _parsed_settings(self.settings_path.read_bytes())
        except FileNotFoundError:
            message = tr("The class folder {path} has been moved or removed.")
            raise UserError(message.format(path=self.root)) from None
        except (OSError, msgspec.DecodeError) as error:
            message = tr("Cannot read {path}: {error}")
            raise UserError(message.format(path=self.settings_path, error=error)) from None

    @cached_property
    def course(self) -> Course:
        """The class's assignments: the built-in ones, another course's, and those in `source/`."""
        settings = self.settings
        builtin = not settings.course if settings.builtin is None else settings.builtin
        other = [self.root / settings.course] if settings.course else []
        return Course(*[None] * builtin, *other, self.root)

    @property
    def seed(self) -> int:
        try:
            return int(self.seed_path.read_bytes())
        except (OSError, ValueError):
            message = tr(
                "{path} must hold the class's seed, a whole number. Restore it from a backup; "
                "a new number gives new test data, and may change scores."
            )
            raise UserError(message.format(path=self.seed_path)) from None

    def lock(self) -> AbstractContextManager[object]:
        """Return the lock on nbgrader's files. The system frees it if its holder is killed."""
        return FileLock(self.private / "lock", mode=0o660, is_singleton=True)

    def source(self, assignment: str) -> Path:
        return self.root / "source" / assignment

    def released(self, assignment: str) -> Path:
        return self.root / "release" / assignment

    def submitted(self, student: str, assignment: str) -> Path:
        return self.root.joinpath("submitted", student, assignment)

    def autograded(self, student: str, assignment: str) -> Path:
        return self.root.joinpath("autograded", student, assignment)

    def feedback(self, student: str, assignment: str) -> Path:
        return self.root.joinpath("feedback", student, assignment)

    def earlier(self, student: str, assignment: str) -> Path:
        """Return where folders that we did not write are kept when an attempt replaces them."""
        return self.private / "earlier" / student / assignment


def is_student_id(text: str) -> bool:
    """Whether the text can name a folder, and go into nbgrader's patterns and file names."""
    unusable = re.search(r'^[. ]|[+*?\[\]:<>|"\ud800-\udfff]| $', text)
    return is_safe_name(text) and len(text) <= 128 and not unusable
