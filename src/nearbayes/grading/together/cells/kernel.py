"""Runs a notebook in another language through its Jupyter kernel. Nothing confines that kernel."""

# mypy: allow-untyped-calls

import math
import os
import tempfile
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import NoSuchKernel
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from nearbayes.files.walk import files_in
from nearbayes.files.write import write_file
from nearbayes.grading.together.cells.capture import output_of
from nearbayes.grading.together.cells.outcome import CellError, Outcome, Output
from nearbayes.locale import tr
from nearbayes.text import UserError

_TIMED_OUT = {"ename": "CellTimeoutError", "evalue": "", "traceback": []}


def run_in_kernel(
    kernel: str, texts: list[str], files: dict[str, bytes], seconds: float
) -> tuple[list[Outcome], dict[str, bytes]]:
    """Run each cell for `seconds` by the clock. If the kernel dies, the remaining cells fail."""
    notebook = new_notebook(cells=[new_code_cell(text) for text in texts])
    errors: dict[int, str | None] = {}

    def note_end(cell_index: int, execute_reply: Any, **_: object) -> None:
        content = execute_reply["content"]
        errors[cell_index] = None if content["status"] == "ok" else content.get("ename", "Error")

    client = NotebookClient(
        notebook,
        kernel_name=kernel,
        timeout=math.ceil(seconds),
        allow_errors=True,
        interrupt_on_timeout=True,
        error_on_timeout=_TIMED_OUT,
        on_cell_executed=note_end,
    )
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            write_file(Path(folder, name), data)
        try:
            client.execute(cwd=folder, env={**os.environ, "NBGRADER_EXECUTION": "autograde"})
        except NoSuchKernel:
            message = tr("The Jupyter kernel {kernel!r} is not installed on this machine.")
            raise UserError(message.format(kernel=kernel)) from None
        except (DeadKernelError, CellTimeoutError):
            pass
        left = files_in(Path(folder))
    outcomes = [
        _outcome(cell.outputs, errors[index]) if index in errors else Outcome()
        for index, cell in enumerate(notebook.cells)
    ]
    for index, text in enumerate(texts):
        if text.strip() and index not in errors:
            outcomes[index].limit = "crash"
    return outcomes, left


def _outcome(outputs: list[Any], error: str | None) -> Outcome:
    outcome = Outcome(limit="time" if error == _TIMED_OUT["ename"] else None)
    outcome.failure = CellError(error) if error else None
    for output in outputs:
        if output.output_type == "stream":
            outcome.outputs.append(Output(output.name, output.text))
        elif output.output_type == "error":
            outcome.failure = CellError(output.ename, output.evalue)
            outcome.outputs.append(Output("error", str(outcome.failure)))
        else:
            is_result = output.output_type == "execute_result"
            outcome.outputs.append(output_of("result" if is_result else "display", output.data))
    return outcome
