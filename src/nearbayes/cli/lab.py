"""`nearbayes lab`: run one of the course's experiments."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nearbayes.cli.settings import Settings
from nearbayes.locale import tr
from nearbayes.text import UserError

if TYPE_CHECKING:
    from nearbayes.learning.labs.datasets import Dataset
    from nearbayes.learning.labs.listing import Lab

SAVED = tr("Saved {path}")
UNSAVED = tr("Cannot save {path}: {cause}. Choose another folder with --out.")


@click.command()
@click.argument("name", required=False)
@click.argument("data", required=False, type=click.Path(path_type=Path))
@click.option("--full", is_flag=True, help="Download the lab's full data set and use that.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default=".",
    metavar="DIR",
    help="Where plots go [default: here].",
)
@click.pass_obj
def lab(settings: Settings, name: str | None, data: Path | None, full: bool, out: Path) -> None:
    """Run an experiment, or list them.

    DATA, for a lab that takes it, is a CSV or xlsx file with the columns text and target, or a
    folder with one subfolder of texts per topic.
    """
    from nearbayes.learning.labs.listing import script_lab, script_labs

    os.environ.setdefault("OMP_NUM_THREADS", "1")  # on data this small, threads only wait
    language = settings.language
    if name is None:
        for each in script_labs(settings.course).values():
            click.echo(f"{click.style(each.name.ljust(12), bold=True)} {each.summary[language]}")
        return
    chosen = script_lab(settings.course, name)
    datasets = _datasets(settings, chosen, data, full)

    from nearbayes.learning.labs.output import Block, Failure, Figure
    from nearbayes.learning.labs.script import run_script
    from nearbayes.learning.labs.setting import Setting
    from nearbayes.learning.labs.terminal import print_block

    def show(block: Block) -> None:
        if isinstance(block, Figure):
            figures.append(block)
        elif isinstance(block, Failure):
            raise UserError(block.text)
        else:
            print_block(block)

    figures: list[Figure] = []
    run_script(chosen.source, str(chosen.path), Setting(language, datasets, show))
    for figure in figures:
        path = out / f"{chosen.name}-{figure.name}.png"
        try:
            out.mkdir(parents=True, exist_ok=True)
            path.write_bytes(figure.image)
        except OSError as error:
            raise UserError(UNSAVED.format(path=path, cause=error.strerror)) from None
        click.echo(SAVED.format(path=path)[language])


def _datasets(
    settings: Settings, lab: "Lab", data: Path | None, full: bool
) -> "dict[str, Dataset]":
    from nearbayes.learning.labs.datasets import built_in_datasets, download_dataset, read_dataset

    datasets = built_in_datasets(lab.data_folder, settings.language)
    if data and full:
        raise UserError(tr("Give DATA or --full, not both."))
    if not (data or full):
        if lab.sample:
            click.echo(lab.sample.note[settings.language])
    elif lab.sample:
        datasets[lab.sample.name] = read_dataset(data) if data else download_dataset(lab)
    else:
        message = tr("The lab {name} runs on its own data only.")
        raise UserError(message.format(name=lab.name))
    return datasets
