"""Changes cells of a CSV file and leaves every other byte as it was."""

import io
import re
from itertools import pairwise

from nearbayes.files.table import Table

_MARK = "\ufeff"


def with_cells(original: bytes, table: Table, rows: dict[int, dict[int, str]], new: range) -> bytes:
    """Return `original` with other values in some cells, given by line and then by column.

    The columns in `new` are first inserted into each of those lines. If the file's encoding
    cannot hold a value, the file becomes UTF-8.
    """
    text = original.decode(table.encoding, errors="replace")
    lines = io.StringIO(text.removeprefix(_MARK), newline="").readlines()
    records = []
    for start, end in pairwise([*(row.line for row in table.grid), len(lines) + 1]):
        record = "".join(lines[start - 1 : end - 1])
        if start in rows:
            record = _changed(record, table.separator, rows[start], new)
        records.append(record)
    try:
        return "".join([_MARK * text.startswith(_MARK), *records]).encode(table.encoding)
    except UnicodeEncodeError:
        return "".join(records).encode("utf-8-sig")


def _changed(record: str, separator: str, values: dict[int, str], new: range) -> str:
    body, between = record.rstrip("\r\n"), re.escape(separator)
    fields = re.findall(rf'((?:"(?:[^"]|"")*+")?[^{between}]*){between}', body + separator)
    all_quoted = all(field.startswith('"') for field in fields)
    if new:
        fields += [""] * (new.start - len(fields))
        fields[new.start : new.start] = ['""' * all_quoted] * len(new)
    for at, value in values.items():
        fields += [""] * (at + 1 - len(fields))
        quoted = all_quoted or re.search(rf'["\r\n{between}]', value)
        fields[at] = '"{}"'.format(value.replace('"', '""')) if quoted else value
    return separator.join(fields) + record[len(body) :]
