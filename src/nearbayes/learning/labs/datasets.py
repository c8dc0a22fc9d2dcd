"""Labelled texts: from a table, from a folder with one subfolder per topic, or downloaded."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from unicodedata import normalize

from nearbayes.course import run_module
from nearbayes.files.table import MAX_BYTES, UNREADABLE, read_table
from nearbayes.files.text import decode
from nearbayes.learning.labs.listing import Lab
from nearbayes.locale import tr
from nearbayes.text import COMMA, Language, Text, UserError

Dataset = tuple[list[str], list[str]]
"""Texts, and the target of each."""

MAX_TOPICS = 200
LITTER = {"__macosx", "thumbs.db", "desktop.ini"}
COLUMNS = {
    "text": ("text", "content", "文本", "内容", "post", "body", "message", "正文"),
    "target": ("target", "label", "标签", "类别", "topic", "category", "class", "主题", "分类"),
}


def built_in_datasets(folder: Path, language: Language) -> dict[str, Dataset]:
    """Every `<name>.csv` in the folder. A `<name>.<language>.csv` takes its place."""
    names = {path.name.partition(".")[0] for path in folder.glob("[!.]*.csv")}
    translated = {name: folder / f"{name}.{language}.csv" for name in names}
    return {
        name: read_dataset(path if path.exists() else folder / f"{name}.csv")
        for name, path in translated.items()
    }


def read_dataset(path: Path) -> Dataset:
    """Read a data set that can be split into a training and a test part."""
    try:
        texts, targets = _collect(_folder_rows(path) if path.is_dir() else _table_rows(path))
    except OSError as error:
        raise UserError(UNREADABLE.format(path=error.filename, cause=error.strerror)) from None
    if problem := _problem(Counter(targets)):
        raise UserError(tr("Cannot use {path}: {why}").format(path=path, why=problem))
    return texts, targets


def download_dataset(lab: Lab) -> Dataset:
    if not (lab.sample and lab.sample.download):
        message = tr("The lab {name} has no full data set.")
        raise UserError(message.format(name=lab.name))
    try:
        texts, targets = run_module(lab.data_folder / lab.sample.download).download()
    except OSError as error:
        raise UserError(
            tr("The download failed ({cause}). Check the network, or give a file as DATA.").format(
                cause=error
            )
        ) from None
    return _collect(zip(texts, targets, strict=True))


def _collect(rows: Iterable[tuple[str, str]]) -> Dataset:
    """Drop empty texts. Targets that differ only by case or letter width are one."""
    kept = [[normalize("NFKC", cell) for cell in row] for row in rows if row[0].strip()]
    spellings: dict[str, str] = {}
    targets = [spellings.setdefault(target.casefold(), target) for _, target in kept]
    return [text for text, _ in kept], targets


def _table_rows(path: Path) -> Iterator[tuple[str, str]]:
    table = read_table(path, COLUMNS)
    for row in table.rows:
        text, target = table.cell(row, "text"), table.cell(row, "target")
        if any(cell.strip() for cell in row.cells[len(table.header) :]):
            cause = tr(
                "line {line} has more cells than the header. Put its text in quotation marks."
            )
        elif text and not target:
            cause = tr("line {line} has a text but no target.")
        else:
            yield text, target
            continue
        raise UserError(UNREADABLE.format(path=path, cause=cause.format(line=row.line)))


def _folder_rows(folder: Path) -> Iterator[tuple[str, str]]:
    size = 0
    for path in sorted(folder.glob("*/**/*")):
        parts = path.relative_to(folder).parts
        if not path.is_file() or any(p.startswith(".") or p.lower() in LITTER for p in parts):
            continue
        size += path.stat().st_size
        if size > MAX_BYTES:
            cause = tr("it holds more than {n} MB.")
            raise UserError(UNREADABLE.format(path=folder, cause=cause.format(n=MAX_BYTES >> 20)))
        yield decode(path.read_bytes()), parts[0]


def _problem(sizes: Counter[str]) -> Text | None:
    if len(sizes) < 2:
        return tr(
            "it needs texts on at least two topics (in a folder, one subfolder each), and has {n}."
        ).format(n=len(sizes))
    if len(sizes) > MAX_TOPICS:
        return tr(
            "it has {n} topics, and the limit is {limit}. Are the two columns swapped?"
        ).format(n=len(sizes), limit=MAX_TOPICS)
    if lonely := [repr(topic[:40]) for topic, size in sizes.items() if size == 1]:
        return tr(
            "each topic needs a text to train on and one to test on, but there is only one for "
            "{topics}. Add texts, or correct the label."
        ).format(topics=COMMA.join(lonely[:5]))
    return None
