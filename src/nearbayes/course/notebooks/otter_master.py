"""Has otter's own `assign` command make the two versions of a master notebook."""

import os
import re
import shutil
import subprocess
import sysconfig
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from platformdirs import user_cache_path

from nearbayes.course.notebooks import SourceNotebook
from nearbayes.locale import tr
from nearbayes.text import UserError

_QUESTION = re.compile(r"^```otter\s+(#\s+BEGIN\s+QUESTION\b.*?)^```", re.I | re.M | re.S)
_NO_OTTER = tr(
    "{path} is an otter master notebook, which needs the otter extra. In the nearbayes source "
    "folder, run: pip install '.[otter]'"
)


def question_headers(notebook: SourceNotebook) -> list[str]:
    """Return the YAML of each `# BEGIN QUESTION`. Only a master notebook has any."""
    cells = (each.cell for each in notebook.cells)
    texts = (f"```otter\n{c.text}\n```" if c.cell_type == "raw" else c.text for c in cells)
    return [header for text in texts for header in _QUESTION.findall(text)]


def assigned(master: Path) -> Path:
    """Return a folder with `autograder/` and `student/`. It is kept until the source changes."""
    files = sorted(filter(Path.is_file, master.parent.rglob("*")))
    state = [(path.name, path.stat().st_mtime_ns, path.stat().st_size) for path in files]
    home = user_cache_path("nearbayes") / "otter" / _digest(master.resolve())
    home.mkdir(0o700, parents=True, exist_ok=True)
    with FileLock(home / "lock"):
        if not (result := home / _digest(state)).is_dir():
            for old in filter(Path.is_dir, home.iterdir()):
                shutil.rmtree(old)
            with TemporaryDirectory(dir=home) as scratch:
                _assign(master, Path(scratch, "result")).rename(result)
    return result


def _assign(master: Path, result: Path) -> Path:
    otter = shutil.which("otter", path=sysconfig.get_path("scripts")) or shutil.which("otter")
    if not otter:
        raise UserError(_NO_OTTER.format(path=master))
    command = [otter, "assign", "--no-pdfs", "--no-run-tests", str(master), str(result)]
    environment = os.environ | {"TMPDIR": str(result.parent), "PYTHONDONTWRITEBYTECODE": "1"}
    run = subprocess.run(command, env=environment, input="", capture_output=True, text=True)
    if run.returncode:
        error = re.split(r"(?m)^ +(?:raise|assert) .*\n|^ +[~^]+\n", run.stderr)[-1].strip()
        raise UserError(tr("otter cannot assign {path}: {error}").format(path=master, error=error))
    return result


def _digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()[:16]
