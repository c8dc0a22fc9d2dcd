"""`nearbayes lab`: run one of the course's experiments."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nearbayes.cli.settings import Settings
from nearbayes.locale import tr
from nearbayes.text import Language, UserError

if TYPE_CHECKING:
    from nearbayes.labs.data import Dataset
    from nearbayes.labs.listing import Lab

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
    from nearbayes.labs.listing import script_lab, script_labs

    os.environ.setdefault("OMP_NUM_THREADS", "1")  # on data this small, threads only wait
    language = settings.language
    if name is None:
        _list(script_labs(settings.course), language)
        return
    chosen = script_lab(settings.course, name)
    datasets = _datasets(settings, chosen, data, full)

    import matplotlib.pyplot  # noqa: F401  (so that `plt.show()` saves the figures)

    from nearbayes.labs.environment import Environment
    from nearbayes.labs.output import Block, Figure, ScriptError
    from nearbayes.labs.script import run_script
    from nearbayes.labs.terminal import print_block
    from nearbayes.store.learner import open_store

    def show(block: Block) -> None:
        if isinstance(block, Figure):
            figures.append(block)
        elif isinstance(block, ScriptError):
            if block.text == "SystemExit: 1":  # also how rich ends when its reader has gone
                raise SystemExit(1)
            raise UserError(block.message)
        else:
            print_block(block)

    figures: list[Figure] = []
    run_script(chosen.source, str(chosen.path), Environment(language, datasets, show))
    for figure in figures:
        path = out / f"{chosen.name}-{figure.name}.png"
        try:
            out.mkdir(parents=True, exist_ok=True)
            path.write_bytes(figure.image)
        except OSError as error:
            raise UserError(UNSAVED.format(path=path, cause=error.strerror)) from None
        click.echo(SAVED.format(path=path)[language])
    with open_store() as store:
        store.record_visit(f"lab/{name}")


def _list(labs: "dict[str, Lab]", language: Language) -> None:
    from nearbayes.cli import layout

    indent = max(map(len, labs), default=0) + 2
    for each in labs.values():
        click.echo(layout.wrap(each.summary[language], layout.columns(), each.name.ljust(indent)))
    if not labs:
        click.echo(tr("This course has no labs.")[language])


def _datasets(
    settings: Settings, lab: "Lab", data: Path | None, full: bool
) -> "dict[str, Dataset]":
    from nearbayes.labs.data import download_data, read_datasets, read_own_data

    datasets = read_datasets(lab.data_folder, settings.language)
    if data and full:
        raise UserError(tr("Give DATA or --full, not both."))
    if not (data or full):
        if lab.sample:
            click.echo(lab.sample.note[settings.language])
    elif lab.sample:
        datasets[lab.sample.name] = read_own_data(lab, data) if data else download_data(lab)
    else:
        message = tr("The lab {name} runs on its own data only.")
        raise UserError(message.format(name=lab.name))
    return datasets
