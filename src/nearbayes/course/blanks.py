"""Takes the answers out of a solution file, whether or not its author marked them."""

import ast
import re
from collections.abc import Collection

from nearbayes.locale import tr
from nearbayes.text import Language

MARKER = re.compile(r"#+\s*(BEGIN|END) SOLUTION", re.I)
YOUR_CODE = tr("# Replace the next line with your code.")

_REGION = re.compile(r"^([ \t]*)### BEGIN SOLUTION\n.*?^[ \t]*### END SOLUTION\n?", re.M | re.S)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def defined_names(node: ast.stmt) -> set[str]:
    """Return the names that a `def`, a `class` or an assignment defines."""
    if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
        return {node.name}
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return set()
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    names = (name for target in targets for name in ast.walk(target) if isinstance(name, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def line_range(node: ast.stmt) -> range:
    """Return a statement's lines, with its decorators, counted from 0."""
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    return range(first - 1, node.end_lineno or first)


def without_marked(source: str, tasks: Collection[str], language: Language) -> str:
    """Remove the marked regions. A task that has none, or lies wholly in one, is left blank."""
    lines, nodes = source.split("\n"), ast.parse(source).body
    top_level = "\n".join(region[0] for region in _REGION.finditer(source) if not region[1])
    for node in reversed(nodes):
        own, names = line_range(node), defined_names(node).intersection(tasks)
        text, before = "\n".join(lines[own.start : own.stop]), "\n".join(lines[: own.start])
        if not names or MARKER.search(text):
            continue
        blank = _blank(node, lines, language)
        if MARKER.findall(before)[-1:] == ["BEGIN"]:
            first = next(other for other in nodes if defined_names(other) & names)
            reopened = ["### END SOLUTION", *blank, "", "", "### BEGIN SOLUTION"]
            lines[own.start : own.stop] = reopened if node is first else []
        elif hasattr(node, "body") or names.isdisjoint(re.findall(r"\w+", top_level)):
            lines[own.start : own.stop] = blank

    def placeholder(match: re.Match[str]) -> str:
        return match[1] and "\n".join([*_placeholder(match[1], language), ""])

    return _REGION.sub(placeholder, "\n".join(lines))


def is_script(source: str, names: Collection[str], functions: Collection[str]) -> bool:
    """Whether a module is there to be run, and defines none of these `names` and `functions`."""
    runs = False
    for node in ast.parse(source).body:
        defined = defined_names(node)
        if defined & {*names} or (hasattr(node, "body") and defined & {*functions}):
            return False
        is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        runs |= not (defined or is_text or isinstance(node, ast.Import | ast.ImportFrom))
    return runs


def outline(source: str, wanted: Collection[str], language: Language) -> str:
    """Keep only the docstring, the imports, and blank definitions of the `wanted` names.

    Whatever those definitions need in order to run, such as a default value, is kept too.
    """
    lines, module = source.split("\n"), ast.parse(source)
    parts: list[str] = []
    needed: set[str] = set()
    for node in reversed(module.body):
        own, names = line_range(node), defined_names(node)
        is_docstring = node is module.body[0] and ast.get_docstring(module) is not None
        if names.intersection(wanted) or (names & needed and hasattr(node, "body")):
            text = "\n".join(["", "", *_blank(node, lines, language)])
        elif names & needed or is_docstring or isinstance(node, ast.Import | ast.ImportFrom):
            text = "\n".join(lines[own.start : own.stop]) + "\n" * is_docstring
        else:
            continue
        parts.append(text)
        used = (name for name in ast.walk(ast.parse(text)) if isinstance(name, ast.Name))
        needed |= {name.id for name in used if isinstance(name.ctx, ast.Load)}
    return "\n".join(reversed(parts)).lstrip()


def _blank(node: ast.stmt, lines: list[str], language: Language) -> list[str]:
    """Return a definition's heading and docstring, with placeholders for the rest."""
    indent = lines[node.lineno - 1][: node.col_offset]
    if not isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
        names = " = ".join(sorted(defined_names(node)))
        return [indent + YOUR_CODE[language], f"{indent}{names} = None"]
    first, has_docstring = node.body[0], ast.get_docstring(node) is not None
    inner = lines[first.lineno - 1].encode()[: first.col_offset].decode()
    head = lines[line_range(node).start : line_range(first).start]
    if inner.strip():  # the body is on the heading's own line
        head, inner = [*head, inner.rstrip()], indent + "    "
    elif has_docstring:
        head += lines[first.lineno - 1 : first.end_lineno]
    while not has_docstring and head[-1].strip()[:1] in ("", "#"):  # comments on the solution
        head.pop()
    if not isinstance(node, ast.ClassDef):
        return [*head, *_placeholder(inner, language)]
    members = []
    for member in node.body if first.lineno > node.lineno else ():
        if isinstance(member, ast.AnnAssign):  # a field, which is part of the interface
            members += lines[member.lineno - 1 : member.end_lineno]
        elif any(not re.fullmatch(r"_.*(?<!__)", name) for name in defined_names(member)):
            members += ["", *_blank(member, lines, language)]
    return [*head, *members] if members or has_docstring else [*head, f"{inner}pass"]


def _placeholder(indent: str, language: Language) -> list[str]:
    return [indent + YOUR_CODE[language], f"{indent}raise NotImplementedError"]
