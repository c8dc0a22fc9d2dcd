from pathlib import Path

import click

from nearbayes.cli.settings import Settings
from nearbayes.text import Text, UserError

_WROTE = Text("wrote {path}", "已生成 {path}")
_KEPT = Text("kept  {path} (it is already there)", "已保留 {path}（文件已存在）")
_NEXT = Text(
    "Fill in the functions in {path}, then run: nearbayes check {path}",
    "请补全 {path} 中的函数，然后运行：nearbayes check {path}",
)


@click.command()
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@click.option(
    "--notebook", is_flag=True, help="Jupyter notebooks instead of .py files. 生成笔记本。"
)
@click.pass_obj
def start(settings: Settings, folder: Path, notebook: bool) -> None:
    """Lay out the assignments. 生成作业文件。

    Files that are already there are never overwritten. 已有的文件不会被覆盖。
    """
    from nearbayes.handout import lay_out

    try:
        files = lay_out(settings.course, folder, settings.language, notebook)
    except OSError as error:
        cannot = Text("Cannot write to {folder}: {cause}.", "无法写入 {folder}：{cause}。")
        raise UserError(cannot.format(folder=folder, cause=error.strerror)) from None
    for path, is_new in files:
        click.echo((_WROTE if is_new else _KEPT).format(path=path)[settings.language])
    if files:
        first = str(files[0][0])
        click.echo(_NEXT.format(path=f'"{first}"' if " " in first else first)[settings.language])
