"""What IPython and copy-and-paste add to Python, undone without moving a line.

IPython's own transformer would renumber the lines, and messages must point at the student's own.
"""

import ast
import re

# Cell magics whose body is Python. The body of any other, such as %%bash, is not.
_PYTHON_MAGICS = ("time", "timeit", "capture", "prun", "writefile", "file", "python", "python3")
_CELL_MAGIC = re.compile(r"\A((?:[ \t]*(?:#.*)?\n)*)[ \t]*%%(\w+).*")
_COLAB_CELL = re.compile(r"^# Commented out IPython magic.*\n(# %%.*\n(?:#.*\n?)*)", re.M)

PYLAB = "import numpy as np; from numpy import *; from builtins import abs, bool, max, min, round"
_INVISIBLE = str.maketrans("\xa0\u3000", "  ", "\u200b\ufeff")
_REPAIRS = (
    (re.compile(r"^(?:>>>|\.\.\.|In \[\d*\]:| {3,}\.\.\.:)(?: |$)"), ""),
    (re.compile(r"^(\s*(?:[\w.,\s]+=\s*)?)%time\s+"), r"\1"),
    (re.compile(r"^(\s*)%pylab.*"), rf"\1{PYLAB}"),
    (re.compile(r"^(\s*)(?:[%!?]|\w[\w., ]*=\s*[%!]|[\w.*]+\?\??\s*$).*"), r"\1pass"),
)


def cell_code(text: str) -> str:
    """The Python in a cell that may begin with a cell magic."""
    magic = _CELL_MAGIC.match(text)
    if not magic:
        return text
    return magic[1] + text[magic.end() :] if magic[2] in _PYTHON_MAGICS else ""


def uncomment_colab_cells(script: str) -> str:
    """Colab's .py download comments out the whole of a cell that begins with a magic."""

    def restored(match: re.Match[str]) -> str:
        code = cell_code(re.sub(r"^# ?", "", match[1], flags=re.M))
        return f"\n{code}" if code else match[0]

    return _COLAB_CELL.sub(restored, script)


def exported_cell(node: ast.stmt) -> str | None:
    """The Python in `get_ipython().run_cell_magic(...)`, as Jupyter's .py download writes it."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic"),
                [ast.Constant(magic), _, ast.Constant(str(body))],
            )
        ) if magic in _PYTHON_MAGICS:
            return body.encode(errors="replace").decode()
    return None


def repaired(line: str) -> str:
    """For a line that Python has refused, so that `% 2` inside brackets is never touched."""
    attempts = (line.translate(_INVISIBLE), *(form.sub(new, line) for form, new in _REPAIRS))
    return next((attempt for attempt in attempts if attempt != line), line)
