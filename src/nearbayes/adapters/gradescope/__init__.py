"""Exports an assignment as a Gradescope autograder. `run` is the program that it runs there."""

import io
import sys
import zipfile
from pathlib import Path

import msgspec
from msgspec.structs import replace

from nearbayes.adapters.gradescope.requirements import pinned_requirements
from nearbayes.adapters.gradescope.settings import AutograderSettings
from nearbayes.classroom.sources import PACKAGE, course_files, engine_files, paths_under
from nearbayes.course import Assignment, Course, private_seed
from nearbayes.course.notebooks.source import Source
from nearbayes.files.notebook import Notebook
from nearbayes.files.write import write_file
from nearbayes.text import Language

_SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
umask 022

# An image that already has this Python and these versions needs nothing.
if python3 -c 'import sys; sys.exit("%d.%d" % sys.version_info[:2] != "{python}")' &&
    python3 -m pip install --quiet --dry-run --no-index -r requirements.txt 2>/dev/null; then
    exit 0
fi
if ! python3 -m pip --version; then
    apt-get update
    apt-get install -y python3-pip
fi
# uv fetches this Python if the image lacks it, into a folder that every user can read.
export UV_PYTHON_INSTALL_DIR="$PWD/python"
python3 -m pip install --target tools uv
tools/bin/uv venv --python {python} env
tools/bin/uv pip install --python env --compile-bytecode -r requirements.txt
"""
_RUN = """\
#!/usr/bin/env bash
set -euo pipefail
# Gradescope runs a copy of this file from the folder above source/.
root="$(cd "$(dirname "$0")" && pwd)"
[ -d "$root/source" ] || root="$(dirname "$root")"
python="$root/source/env/bin/python"
[ -x "$python" ] || python=python3
cd "$root/source/engine"
OPENBLAS_NUM_THREADS=1 exec "$python" -m nearbayes.adapters.gradescope.run "$root"
"""


def export_gradescope(
    course: Course, assignment: Assignment, folder: Path, language: Language = "en"
) -> Path:
    """Write `<assignment>-gradescope.zip`. It holds the solution and a seed, so it is private."""
    settings = AutograderSettings(assignment.name, language, private_seed())
    is_notebook = assignment.runner == "cells"
    if is_notebook:
        own = _source_files(course, assignment.name)
    else:
        own = _read(course_files(course, assignment.name), course.root_of(assignment.name))
    needed = pinned_requirements(own, notebooks=is_notebook)
    files = {
        "setup.sh": _SETUP.format(python="{}.{}".format(*sys.version_info)).encode(),
        "run_autograder": _RUN.encode(),
        "requirements.txt": "".join(f"{line}\n" for line in needed).encode(),
        "autograder.json": msgspec.json.format(msgspec.json.encode(settings)),
        **{f"course/{name}": data for name, data in own.items()},
        **{
            f"engine/nearbayes/{file.relative_to(PACKAGE).as_posix()}": file.read_bytes()
            for file in engine_files()
        },
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            mode = 0o100755 if name in ("setup.sh", "run_autograder") else 0o100644
            member.create_system, member.external_attr = 3, mode << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    path = folder / f"{assignment.name}-gradescope.zip"
    write_file(path, packed.getvalue(), private=True)
    return path


def _source_files(course: Course, name: str) -> dict[str, bytes]:
    """Read a notebook assignment in a form that needs neither otter nor nbgrader's gradebook."""
    source, root = Source(course.source_folder(name)), course.root_of(name)
    folder = source.otter.path.parent if source.otter else source.folder
    files = _read(paths_under(folder), folder)
    for file, notebook in () if source.otter else source.notebooks.items():
        tests = {cell.name: cell.solved for cell in source.cells[file] if cell.is_test}  # AUTOTEST
        cells = [replace(c.cell, source=tests.get(c.name, c.cell.text)) for c in notebook.cells]
        files[file] = msgspec.json.encode(Notebook(cells, notebook.metadata))
    shared = "nbgrader_config.py", source.settings.header, source.settings.footer
    files = {f"source/{name}/{file}": data for file, data in files.items()}
    return files | _read([root / file for file in shared], root)


def _read(paths: list[Path], root: Path) -> dict[str, bytes]:
    return {p.relative_to(root).as_posix(): p.read_bytes() for p in paths if p.is_file()}
