"""Disguises a program as a student who copied it might, without changing what it does."""

import ast
import random

NAMES = "item value result total count data entry acc out cur best tmp seq idx pos elem".split()  # noqa: SIM905
COMMENTS = ("# go through them all", "# my helper", "# check this case", "# done", "# TODO tidy")


def disguised(source: str, kept: set[str], rng: random.Random, edits: float) -> str:
    """Rename all but the `kept` functions, reorder, reformat, and replace the comments.

    With the probability `edits`, each statement also gets an unused one before it, each
    `return` goes through a new variable, each `if` with an `else` is turned round, and the
    first operand of each statement is computed beforehand.
    """
    tree = ast.parse(source)
    _rename(tree, kept, rng)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If):
            node.body = _edited(_reordered(node.body, rng), rng, edits)
        if isinstance(node, ast.If) and node.orelse and rng.random() < edits:
            node.test = ast.UnaryOp(ast.Not(), node.test)
            node.body, node.orelse = node.orelse, node.body
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    rng.shuffle(functions)
    tree.body = [functions.pop() if isinstance(n, ast.FunctionDef) else n for n in tree.body]
    lines = ast.unparse(ast.fix_missing_locations(tree)).splitlines()
    commented = (
        f"{line}  {rng.choice(COMMENTS)}" if rng.random() < 0.2 else line for line in lines
    )
    return "\n".join(commented) + "\n"


def _rename(tree: ast.Module, kept: set[str], rng: random.Random) -> None:
    nodes = list(ast.walk(tree))
    bound = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    bound |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    bound |= {n.name for n in nodes if isinstance(n, ast.FunctionDef)}
    bound -= kept | {n.arg for n in nodes if isinstance(n, ast.keyword)}
    new = {name: f"{rng.choice(NAMES)}_{number}" for number, name in enumerate(sorted(bound))}
    for node in nodes:
        for kind, field in ((ast.Name, "id"), (ast.arg, "arg"), (ast.FunctionDef, "name")):
            if isinstance(node, kind):
                setattr(node, field, new.get(getattr(node, field), getattr(node, field)))


def _reordered(body: list[ast.stmt], rng: random.Random) -> list[ast.stmt]:
    """Swap neighbouring assignments of which neither uses what the other sets."""
    for at in range(len(body) - 1):
        one, other = body[at : at + 2]
        clash = _sets(one) & _names(other) or _sets(other) & _names(one)
        if _sets(one) and _sets(other) and not clash and rng.random() < 0.7:
            body[at : at + 2] = other, one
    return body


def _edited(body: list[ast.stmt], rng: random.Random, edits: float) -> list[ast.stmt]:
    edited = []
    for node in body:
        if rng.random() < edits:
            edited += ast.parse(f"unused = {rng.choice(['0', '[]', 'None', 'True'])}").body
        if rng.random() < edits:
            edited += _extracted(node)
        if isinstance(node, ast.Return) and node.value and rng.random() < edits:
            edited += ast.parse(f"answer = {ast.unparse(node.value)}\nreturn answer").body
        else:
            edited.append(node)
    return edited


def _extracted(node: ast.stmt) -> list[ast.stmt]:
    """Replace the statement's first operand by a variable, and return the line that sets it."""
    outer = node.test if isinstance(node, ast.If) else getattr(node, "value", None)
    if isinstance(outer, ast.BinOp | ast.Compare):
        operand, outer.left = outer.left, ast.Name("part")
    elif isinstance(outer, ast.Call) and outer.args and not isinstance(outer.args[0], ast.Starred):
        operand, outer.args[0] = outer.args[0], ast.Name("part")
    else:
        return []
    return ast.parse(f"part = {ast.unparse(operand)}").body


def _sets(node: ast.stmt) -> set[str]:
    targets = getattr(node, "targets", []) or [getattr(node, "target", None)]
    is_assignment = isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign)
    return set().union(*map(_names, targets)) if is_assignment else set()


def _names(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
