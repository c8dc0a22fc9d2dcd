"""`class init`: makes an nbgrader course folder, or adopts one that exists."""

import json
import re
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from nearbayes.adapters.nbgrader import commands
from nearbayes.adapters.nbgrader.config import DEFAULT_EXCHANGE, PLUGIN, load_config
from nearbayes.adapters.nbgrader.mirror import tables
from nearbayes.adapters.nbgrader.mirror.edits import Snapshot
from nearbayes.adapters.nbgrader.mirror.sync import open_class, open_record, sync
from nearbayes.adapters.nbgrader.permissions import keep_private
from nearbayes.adapters.nbgrader.release import refresh_source
from nearbayes.classroom.folder import ClassFolder, record_timezone, zone_named
from nearbayes.course import Course, private_seed
from nearbayes.course.notebooks.config import read_config
from nearbayes.files.write import cannot_write, write_file
from nearbayes.locale import tr
from nearbayes.store.database import Database
from nearbayes.store.records import now
from nearbayes.text import COMMA, Language, UserError

CONFIG = f"""
# Score with nearbayes's confined graders.
c = get_config()
c.Autograde.exporter_class = "{PLUGIN}.ConfinedExporter"
c.Autograde.pre_convert_hook = "{PLUGIN}.accept_renamed"
# `nearbayes class grade` writes feedback too, which nbgrader would otherwise leave in place.
c.GenerateFeedback.force = True

from pathlib import Path

here = Path(__file__).resolve().parent
c.CourseDirectory.root = str(here)
"""
SETTINGS = """\
# The language of feedback and of the notebooks: "en" or "zh".
language = "{language}"

# Each started day after the due date costs this percentage of the points earned.
late_percent_per_day = {late:g}

# Whether homework runs unconfined. Only for machines that cannot confine it.
trust = false
"""
STUB = tr("# YOUR CODE HERE")
ALREADY_A_CLASS = tr(
    "{path} is a class already, so {options} would change nothing. Edit its nearbayes.toml or "
    "nbgrader_config.py instead."
)
NAME_CLASH = tr(
    "source/ has its own {names}, and so has the course that you are adding. Rename one of them."
)


def init_class(
    root: Path,
    course_root: Path | None,
    language: Language,
    *,
    course_id: str | None = None,
    exchange: Path | None = None,
    late_percent: float = 0,
    timezone: str | None = None,
    builtin: bool = False,
) -> ClassFolder:
    """Make the folder a class, or add the source notebooks that it lacks. Nothing in it is lost."""
    folder = ClassFolder(root)
    if not folder.settings_path.exists():
        if course_id and not re.fullmatch(r"\w[\w.-]*", course_id):
            message = tr("The course id {id!r} may hold only letters, digits, '.', '-' and '_'.")
            raise UserError(message.format(id=course_id))
        if timezone:
            zone_named(timezone)
        text = SETTINGS.format(language=language, late=late_percent)
        text += _course_settings(folder, course_root, builtin)
        try:
            _make_files(folder, language, course_id, exchange)
        except OSError as error:
            raise cannot_write(error.filename, error) from None
        write_file(folder.settings_path, text.encode())  # last, since it marks the folder as ready
        record_timezone(folder, timezone)
    else:
        settings, config = folder.settings, load_config(folder)
        changes = {
            "--course": course_root and course_root.resolve() not in folder.course.roots,
            "--course-id": course_id and course_id != config.CourseDirectory.get("course_id"),
            "--exchange": exchange and str(exchange.resolve()) != config.Exchange.get("root"),
            "--late-penalty": late_percent and late_percent != settings.late_percent_per_day,
            "--timezone": timezone and timezone != settings.timezone,
            "--builtin": builtin and Course().root not in folder.course.roots,
        }
        if ignored := [option for option, differs in changes.items() if differs]:
            raise UserError(ALREADY_A_CLASS.format(path=folder.root, options=COMMA.join(ignored)))
    with open_class(folder) as book:
        for name in folder.course.names:
            if not any(folder.source(name).glob("*.ipynb")):
                with suppress(UserError):  # releasing it will give the cause
                    refresh_source(book, name)
    return folder


def rebuild(folder: ClassFolder) -> None:
    """Go on after the loss of nbgrader's gradebook, or of the record, from the one that is left."""
    with folder.lock():
        serial = tables.read_serial(folder.gradebook_path)
        if serial is not None and not folder.store_path.exists():
            Database(folder.store_path).close()
        with open_record(folder) as book:
            last = book.database.records(Snapshot, "state", key="nbgrader")
            if serial is not None and serial >= (last[0].serial if last else 0):
                with tables.attached(book):
                    book.database.run(f"PRAGMA nb.user_version = {last[0].serial if last else 0}")
            else:
                with TemporaryDirectory(dir=folder.private) as scratch:
                    fresh = Path(scratch, "gradebook.db")
                    commands.create_gradebook(fresh, load_config(folder).CourseDirectory.course_id)
                    for name in book.releases().keys() - book.quizzes().keys():
                        commands.generate(folder, name, fresh, Path(scratch, "release"))
                    with suppress(FileNotFoundError):
                        kept = folder.private / f"gradebook.db.{now():%Y%m%d-%H%M%S}.bak"
                        folder.gradebook_path.replace(kept)
                    fresh.replace(folder.gradebook_path)
                book.database.put("state", key="nbgrader", value=Snapshot())
            sync(book, dict.fromkeys([*folder.course.names, *book.quizzes()]))


def _course_settings(folder: ClassFolder, course_root: Path | None, builtin: bool) -> str:
    """Return the lines that say which courses the class has besides its own `source/`."""
    own = {path.parent.name for path in folder.root.glob("source/[!.]*/*.ipynb")}
    builtin = builtin or not (course_root or own)
    roots = [*[None] * builtin, *([course_root] if course_root else [])]
    if roots and (clashes := own & set(Course(*roots).names)):
        raise UserError(NAME_CLASH.format(names=COMMA.join(sorted(clashes))))
    text = f"\n# Whether the class has the built-in course.\nbuiltin = {str(builtin).lower()}\n"
    if course_root:
        text += f"course = {json.dumps(str(course_root.resolve()), ensure_ascii=False)}\n"
    return text


def _make_files(
    folder: ClassFolder, language: Language, course_id: str | None, exchange: Path | None
) -> None:
    adopted = folder.config_path.exists()
    theirs, has_exchange = load_config(folder), "root" in read_config(folder.root).Exchange
    lines = [folder.config_path.read_bytes() if adopted else b"", CONFIG.encode()]
    if course_id or not theirs.CourseDirectory.get("course_id"):
        course_id = course_id or re.sub(r"[^\w.-]+", "-", folder.root.name).strip("-.") or "course"
        lines.append(f"c.CourseDirectory.course_id = {course_id!r}\n".encode())
    if "collect" not in theirs.ExchangeFactory:
        lines.append(f'c.ExchangeFactory.collect = "{PLUGIN}.KeepingCollect"\n'.encode())
    if exchange or not (has_exchange or (adopted and Path(DEFAULT_EXCHANGE).is_dir())):
        place = repr(str(exchange.resolve())) if exchange else 'str(here / "exchange")'
        lines.append(f"c.Exchange.root = {place}\n".encode())
    if not (adopted or folder.source("").exists() or "code_stub" in theirs.ClearSolutions):
        stub = f"{STUB[language]}\nraise NotImplementedError()"
        lines.append(f'c.ClearSolutions.code_stub = {{"python": {stub!r}}}\n'.encode())
    folder.root.mkdir(parents=True, exist_ok=True)
    keep_private(folder, theirs)
    if PLUGIN.encode() not in lines[0]:
        write_file(folder.config_path, b"".join(lines).lstrip())
    if not folder.seed_path.exists():
        write_file(folder.seed_path, f"{private_seed()}\n".encode(), private=True)
    config = load_config(folder)
    with suppress(OSError):  # it may be there already, or on another machine
        Path(config.Exchange.root).mkdir(parents=bool(exchange) or not adopted)
        Path(config.Exchange.root).chmod(0o777)  # nbgrader insists; the folders inside are stricter
    if not folder.gradebook_path.exists():
        commands.create_gradebook(folder.gradebook_path, config.CourseDirectory.course_id)
