"""The data that a lab script is given: the tables in `labs/data/`, or the learner's own."""

from pathlib import Path

from nearbayes.course import run_module
from nearbayes.files.table import UNREADABLE, read_table
from nearbayes.labs.listing import Lab
from nearbayes.locale import tr
from nearbayes.text import Language, UserError

Dataset = tuple[list[str], list[str]]
"""Texts, and the target of each."""

COLUMNS = {
    "text": ("text", "content", "文本", "内容", "post", "body", "message", "正文"),
    "target": ("target", "label", "标签", "类别", "topic", "category", "class", "主题", "分类"),
}


def read_datasets(folder: Path, language: Language) -> dict[str, Dataset]:
    """Read every `<name>.csv` in the folder. A `<name>.<language>.csv` takes its place."""
    names = {path.name.partition(".")[0] for path in folder.glob("[!.]*.csv")}
    translated = {name: folder / f"{name}.{language}.csv" for name in names}
    return {
        name: read_dataset(path if path.exists() else folder / f"{name}.csv")
        for name, path in translated.items()
    }


def read_dataset(path: Path) -> Dataset:
    """Read the `text` and `target` columns of a table. Rows without a text are skipped."""
    table = read_table(path, COLUMNS)
    texts, targets = [], []
    for row in table.rows:
        text, target = table.cell(row, "text"), table.cell(row, "target")
        if any(cell.strip() for cell in row.cells[len(table.header) :]):
            cause = tr(
                "line {line} has more cells than the header. Put its text in quotation marks."
            )
            raise UserError(UNREADABLE.format(path=path, cause=cause.format(line=row.line)))
        if text and not target:
            cause = tr("line {line} has a text but no target.")
            raise UserError(UNREADABLE.format(path=path, cause=cause.format(line=row.line)))
        if text:
            texts.append(text)
            targets.append(target)
    return texts, targets


def read_own_data(lab: Lab, path: Path) -> Dataset:
    """Read a learner's data with the lab's reader, or as a table if the lab has none."""
    reader = lab.sample and lab.sample.reader
    read = run_module(lab.data_folder / reader).read if reader else read_dataset
    try:
        return read(path)
    except OSError as error:
        raise UserError(UNREADABLE.format(path=error.filename, cause=error.strerror)) from None


def download_data(lab: Lab) -> Dataset:
    if not (lab.sample and lab.sample.download):
        raise UserError(tr("The lab {name} has no full data set.").format(name=lab.name))
    try:
        texts, targets = run_module(lab.data_folder / lab.sample.download).download()
    except OSError as error:
        failed = tr("The download failed ({cause}). Check the network, or give a file as DATA.")
        raise UserError(failed.format(cause=error)) from None
    return list(texts), list(targets)
