"""Updates the Chinese catalogue from the source code, and compiles it: `make messages`."""

import ast
import io
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, mofile, pofile
from jinja2 import Environment, nodes

PACKAGE = Path(__file__).parents[1] / "src" / "nearbayes"
PO = PACKAGE / "locale" / "zh" / "LC_MESSAGES" / "nearbayes.po"


def used_messages() -> dict[str, set[str]]:
    """Return every message of the engine, with the files that use it."""
    used: dict[str, set[str]] = {}
    for pattern, extract in (("*.py", _from_python), ("*.html", _from_template)):
        for path in PACKAGE.rglob(pattern):
            for message in extract(path.read_text(encoding="utf-8")):
                used.setdefault(message, set()).add(path.relative_to(PACKAGE).as_posix())
    return used


def read_catalogue(path: Path = PO) -> Catalog:
    with path.open("rb") as file:
        return pofile.read_po(file)


def compiled(catalogue: Catalog) -> bytes:
    file = io.BytesIO()
    mofile.write_mo(file, catalogue)
    return file.getvalue()


def update(catalogue: Catalog) -> None:
    """Add the new messages, drop the unused ones, and compile every catalogue."""
    used = used_messages()
    for unused in {message.id for message in catalogue} - {"", *used}:
        catalogue.delete(unused)
    for message, files in used.items():
        entry = catalogue.get(message) or catalogue.add(message)
        entry.locations = [(file, 0) for file in sorted(files)]
        entry.flags.discard("python-format")  # Babel takes "10% a day" for one
    with PO.open("wb") as file:
        pofile.write_po(file, catalogue, width=100, sort_by_file=True, include_lineno=False)
    for path in PO.parent.glob("*.po"):
        path.with_suffix(".mo").write_bytes(compiled(read_catalogue(path)))


def _from_python(source: str) -> Iterator[str]:
    """Find the arguments of `tr`, and the help of click's commands and options."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(ast.Name("tr"), [ast.Constant(str(message))]):
                yield message
            case ast.Call(
                ast.Attribute(ast.Name("click"), "option" | "version_option"), keywords=keywords
            ):
                yield from (ast.literal_eval(k.value) for k in keywords if k.arg == "help")
            case ast.FunctionDef(
                decorator_list=[ast.Call(ast.Attribute(attr="command" | "group")), *_]
            ):
                yield from filter(None, [ast.get_docstring(node)])


def _from_template(source: str) -> Iterator[str]:
    for call in Environment().parse(source).find_all(nodes.Call):
        match call:
            case nodes.Call(node=nodes.Name(name="tr"), args=[nodes.Const(value=str(message))]):
                yield message


if __name__ == "__main__":
    update(read_catalogue())
    for message in read_catalogue():
        if not message.string:
            print(f"Translate in {PO.name}: {message.id!r}")
