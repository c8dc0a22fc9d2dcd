"""Reads a Jupyter notebook. Odd metadata or outputs never make one unreadable."""

import json
from typing import Any

import msgspec
from msgspec import Struct

from nearbayes.files.text import decode

Json = dict[str, Any]

SUBMIT_MARK = "nearbayes:submit"
"""It is on the first and the last line of the cells that the site adds for handing in."""


class Cell(Struct):
    """One cell in nbformat 4. Its `metadata` is always a dict, and its `outputs` are dicts."""

    cell_type: str = "code"
    source: str | list[str] | None = None
    metadata: Any = {}
    id: Any = None
    attachments: Any = None
    outputs: Any = []
    execution_count: Any = None

    def __post_init__(self) -> None:
        self.metadata = _dict(self.metadata)
        outputs = self.outputs if isinstance(self.outputs, list) else []
        self.outputs = [output for output in outputs if isinstance(output, dict)]

    @property
    def text(self) -> str:
        text = "".join(self.source or "").encode(errors="replace").decode()  # no lone surrogates
        return text.replace("\r\n", "\n").replace("\r", "\n")

    @property
    def is_for_submitting(self) -> bool:
        text = self.text.strip()
        return SUBMIT_MARK in text.partition("\n")[0] and SUBMIT_MARK in text.rpartition("\n")[2]

    def section(self, tool: str) -> Json:
        """Return a tool's part of the metadata, which is empty if it is absent or damaged."""
        return _dict(self.metadata.get(tool))

    def has_tag(self, tag: str) -> bool:
        return isinstance(tags := self.metadata.get("tags"), list) and tag in tags


class Notebook(Struct):
    """A notebook's cells, without those for handing it in. Its `metadata` is always a dict."""

    cells: list[Cell]
    metadata: Any = {}

    def __post_init__(self) -> None:
        while self.cells and self.cells[-1].is_for_submitting:
            self.cells.pop()
        # A blank cell keeps the numbers of those that the student has added below.
        self.cells = [Cell("raw") if cell.is_for_submitting else cell for cell in self.cells]
        self.metadata = _dict(self.metadata)


def read_notebook(data: bytes | str) -> Notebook:
    """Read nbformat 4, or nbformat 3 without its outputs. Anything else raises `ValueError`.

    Jupyter writes NaN and Infinity, which are not JSON; they are read as None.
    """
    text = decode(data) if isinstance(data, bytes) else data
    try:
        whole = json.loads(text, strict=False, parse_constant=lambda _: None)
        if isinstance(whole, dict) and "worksheets" in whole and "cells" not in whole:
            sheets = msgspec.convert(whole["worksheets"], list[_Worksheet])
            whole["cells"] = [_upgraded(cell) for sheet in sheets for cell in sheet.cells]
        return msgspec.convert(whole, Notebook)
    except (msgspec.ValidationError, RecursionError) as error:
        raise ValueError(str(error)) from None


class _Worksheet(Struct):
    cells: list[Json]


def _upgraded(cell: Json) -> Json:
    kind = cell.get("cell_type", "code")
    return {
        "cell_type": "markdown" if kind == "heading" else kind,
        "source": cell.get("input" if kind == "code" else "source"),
        "metadata": cell.get("metadata"),
    }


def _dict(value: object) -> Json:
    return value if isinstance(value, dict) else {}
