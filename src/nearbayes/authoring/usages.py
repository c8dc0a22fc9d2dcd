"""Writes how a grader uses one definition of a solution, going by its examples or annotations."""

import ast
import doctest
import inspect
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from random import Random
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import ArrayLike

from nearbayes.grading.checks import builtin_class
from nearbayes.grading.compare import plain
from nearbayes.grading.notation import show
from nearbayes.sandbox import objects
from nearbayes.sandbox.interrupts import Interrupted, within

_WORDS = ("the", "quick", "Brown", "fox", "jumps", "over", "a", "lazy", "dog")
_SECONDS, _MAX_ITEMS, _TRIES, _MAX_THRESHOLDS = 2, 100, 50, 10


class UsageSource(NamedTuple):
    """The source of a function that uses a task, and of each example that it is called with."""

    calls: list[str]
    parameters: list[str]
    body: list[str]
    mutates: bool = False


def usage_source(name: str, node: ast.AST, names: dict[str, Any]) -> UsageSource | None:
    """Return None if no example of the definition runs and gives something to compare."""
    documented = (n for n in ast.walk(node) if isinstance(n, ast.ClassDef | ast.FunctionDef))
    docs = "\n\n".join(ast.get_docstring(each) or "" for each in documented)
    examples = doctest.DocTestParser().get_examples(docs)
    sources = [example.source for example in examples]
    errors = {ast.unparse(ast.parse(each.source)) for each in examples if each.exc_msg}
    if not sources:
        with suppress(LookupError, NameError, TypeError, ValueError):
            sources = list(_made_up_examples(name, names[name], _thresholds(node)))
    steps = [step for source in sources for step in ast.parse(source).body]
    is_function = isinstance(node, ast.FunctionDef)
    return (
        (is_function and _of_calls(name, steps, names, errors))
        or _of_steps(steps, names, errors)
        or None
    )


def _of_calls(
    name: str, steps: list[ast.stmt], names: dict[str, Any], errors: set[str]
) -> UsageSource | None:
    """Make an example of each call of a function, if its arguments and results are plain data.

    A change to an argument counts only if the function returns nothing, or an example shows it.
    The order of a result does not count if every example sorts it.
    """
    shown = [ast.unparse(step) for step in steps if isinstance(step, ast.Expr)]
    shows_changes = any(f"{name}(" not in code for code in shown)
    order = _wrapper(name, steps)
    function, bound, bodies, changes = names[name], [], [], []
    signature = inspect.signature(function)
    own = signature.parameters
    needed = [k for k, p in own.items() if p.default is p.empty and p.kind <= p.VAR_POSITIONAL]
    parameters = ["*" * (own[k].kind == own[k].kind.VAR_POSITIONAL) + _free(k) for k in needed]
    parameters += ["**settings"] * (len(needed) < len(own))
    use = f"code.{name}({', '.join(parameters)})"

    def record(*args: Any, **kwargs: Any) -> Any:
        given = signature.bind(*args, **kwargs).arguments
        bound.append(deepcopy(dict(given)))
        result = function(*args, **kwargs)
        changed = [_free(k) for k in given if _source(given[k]) != _source(bound[-1][k])]
        changes.extend(changed)
        if changed and (result is None or shows_changes):
            bodies.append([f"yield {each}" for each in (use, *changed)])
        elif isinstance(result, Iterator):
            bodies.append([f"return {order or 'list'}(islice({use}, {_MAX_ITEMS}))"])
        elif result is not None:
            is_mapping = isinstance(result, Mapping)
            whole = f"return {order}({use})" if order and not is_mapping else f"return {use}"
            bodies.append([whole] if _is_data(result) else [])
        return result

    scope = names | {name: record}
    for step in steps:
        earlier = len(bound)
        if isinstance(_run(step, scope), BaseException) and ast.unparse(step) not in errors:
            del bound[earlier:]
    if not (bodies and all(bodies) and all(map(_is_data, bound))):
        return None
    stated = re.findall(r"\w+", function.__doc__ or "")
    settings = (key for key in own if type(own[key].default) in (bool, int, float, str))
    bound.append(bound[0] | {key: own[key].default for key in settings if key in stated})
    if arrays := [key for key in bound[0] if own[key].annotation in (ArrayLike, "ArrayLike")]:
        bound.append(bound[0] | {key: np.array(bound[0][key]) for key in arrays})
    stars = {key: "*" * str(own[key]).partition(key)[0].count("*") for key in own}
    calls = (
        ", ".join((stars[k] or f"{k}=" * (k not in needed)) + _source(v) for k, v in given.items())
        for given in bound
    )
    return UsageSource(list(dict.fromkeys(calls)), parameters, max(bodies, key=len), bool(changes))


def _wrapper(name: str, steps: list[ast.stmt]) -> str:
    """Return "sorted" or "set" if each call of a function is put straight into that."""
    calls = [node for step in steps for node in ast.walk(step) if isinstance(node, ast.Call)]
    around = {argument: ast.unparse(call.func) for call in calls for argument in call.args}
    wrappers = {around.get(call, "") for call in calls if ast.unparse(call.func) == name}
    return min(wrappers) if wrappers and wrappers <= {"sorted", "set"} else ""


def _of_steps(steps: list[ast.stmt], names: dict[str, Any], errors: set[str]) -> UsageSource | None:
    """Make one example of all the steps, whose data become parameters. The `errors` may raise."""
    scope, values, body = dict(names), dict[str, str](), []
    own = [name for name, value in names.items() if not inspect.ismodule(value)]

    def as_parameter(node: ast.expr) -> ast.expr:
        used = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
        if used <= {"np", "pd"} and (value := _run(node, scope)) is not None and _is_data(value):
            return ast.Name(values.setdefault(_source(value), f"value_{len(values) + 1}"))
        return node

    for step in steps:
        result = _run(step.value if isinstance(step, ast.Expr) else step, scope)
        is_error = isinstance(result, BaseException)
        if is_error and not (isinstance(step, ast.Expr) and ast.unparse(step) in errors):
            continue
        for node in ast.walk(step):
            if isinstance(node, ast.Name) and node.id in own:
                node.id = f"code.{node.id}"
            elif isinstance(node, ast.Assign | ast.keyword):
                node.value = as_parameter(node.value)
            elif isinstance(node, ast.Call) and ast.unparse(node.func)[:3] not in ("np.", "pd."):
                node.args = list(map(as_parameter, node.args))
        for node in ast.walk(step):
            match node:
                case ast.Expr(ast.Call(ast.Name("print"), printed)):
                    shown = ", ".join(f"str({ast.unparse(each)})" for each in printed)
                    node.value = ast.Name(f"yield {shown}")
        text = ast.unparse(step)
        if is_error:
            body.append(f"yield fails({builtin_class(type(result)).__name__}, lambda: {text})")
        elif result is not None and _is_data(result):
            body.append(f"yield {text}")
        elif type(result).__module__ != names["__name__"] or " at 0x" in repr(result):
            body += text.splitlines()
        else:
            body.append(f"yield repr({text})")
    has_result = any(line.lstrip().startswith("yield") for line in body)
    return UsageSource([", ".join(values)], list(values.values()), body) if has_result else None


def _thresholds(node: ast.AST) -> list[int]:
    """Return the numbers that a definition compares with, each with the one below it."""
    code = "\n".join(ast.unparse(n) for n in ast.walk(node) if isinstance(n, ast.Compare))
    found = {int(number) for number in re.findall(r"[<>=] (\d+)$", code, re.M)}
    return sorted(found | {n - 1 for n in found if n or "< 0" in code})[:_MAX_THRESHOLDS]


def _made_up_examples(name: str, definition: Any, thresholds: list[int]) -> Iterator[str]:
    """Yield calls with made-up arguments. This raises `LookupError` if annotations do not do."""
    rng = Random(0)

    def arguments(function: Any, size: int, first: int | None = None) -> str:
        hints, own = get_type_hints(function), inspect.signature(function).parameters
        needed = [key for key, p in own.items() if p.default is p.empty and key != "self"]
        rules = re.findall(r"(?=\b(\w+) *([<>]=?) *(\w+))", function.__doc__ or "")
        rules = [" ".join(r) for r in rules if all(n in needed or n.isdigit() for n in r[::2])]
        for _ in range(_TRIES):  # until the docstring's `low <= high` or the like holds
            values = {key: _made_up(hints[key], size, rng, size) for key in needed}
            if first is not None and needed and hints[needed[0]] in (int, float):
                values[needed[0]] = hints[needed[0]](first)
            if all(eval(rule, {}, values) for rule in rules):
                return ", ".join(f"{key}={value!r}" for key, value in values.items())
        return "*None"  # a call that fails, and so is dropped

    if not inspect.isclass(definition):
        yield from (f"{name}({arguments(definition, size)})" for size in (3, 4, 5, 3, 4))
        yield from (f"{name}({arguments(definition, 3, number)})" for number in thresholds)
        return
    has_init = inspect.isfunction(definition.__init__)
    yield f"it = {name}({arguments(definition.__init__, 3) if has_init else ''})"
    for key, member in [*vars(definition).items()] * 2:
        if key[0] != "_" and isinstance(member, property):
            yield f"it.{key}"
        elif key[0] != "_" and inspect.isfunction(member):
            yield from dict.fromkeys(f"it.{key}({arguments(member, 3)})" for _ in range(2))


def _made_up(hint: Any, size: int, rng: Random, words: int = 1) -> Any:
    """Return a value of a type. Its collections all have one size, since they may have to."""
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind is Literal:
        return rng.choice(parts)
    if kind in (Union, UnionType):
        return _made_up(next(part for part in parts if part is not NoneType), size, rng, words)
    if kind is tuple and parts[-1] is not ...:
        return tuple(_made_up(part, size, rng) for part in parts)
    if parts and isinstance({}, kind) and parts[1:]:
        return dict([_made_up(part, size, rng) for part in parts] for _ in range(size))
    if parts:
        items = [_made_up(parts[0], size, rng) for _ in range(size)]
        return items if isinstance(items, kind) else kind(items)
    number, text = rng.randint(1, 15), " ".join(rng.choices(_WORDS, k=words))
    return {int: number, float: number + rng.randrange(4) / 4, bool: number > 7, str: text}[kind]


def _run(node: ast.stmt | ast.expr, scope: dict[str, Any]) -> Any:
    """Return the value of a piece of an example, or what it raises."""
    mode = "eval" if isinstance(node, ast.expr) else "exec"
    try:
        with within(_SECONDS):
            return eval(compile(ast.unparse(node), "<example>", mode), scope)
    except (Exception, SystemExit, Interrupted) as error:
        return error


def _is_data(value: Any) -> bool:
    return objects.is_plain(objects.snapshot(plain(value)))


def _source(value: Any) -> str:
    return show(value, digits=17, arrays=True, width=10**6)


def _free(parameter: str) -> str:
    return parameter + "_" * (parameter in ("code", "settings"))
