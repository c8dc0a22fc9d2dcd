"""Small edits inside one line. Each function yields whole new texts of the statement."""

import ast
import difflib
from collections.abc import Iterator

from nearbayes.grading.repair.code import Code

_OPERATORS: dict[type, tuple[str, tuple[str, ...]]] = {
    ast.Lt: ("<", ("<=", ">", ">=", "==", "!=")),
    ast.LtE: ("<=", ("<", ">=", ">", "==")),
    ast.Gt: (">", (">=", "<", "<=", "==", "!=")),
    ast.GtE: (">=", (">", "<=", "<", "==")),
    ast.Eq: ("==", ("!=", "<=", ">=", "<", ">", "in")),
    ast.NotEq: ("!=", ("==", "<", ">", "not in")),
    ast.In: ("in", ("not in", "==")),
    ast.NotIn: ("not in", ("in", "!=")),
    ast.Is: ("is", ("==",)),
    ast.IsNot: ("is not", ("!=",)),
    ast.Add: ("+", ("-", "*")),
    ast.Sub: ("-", ("+", "/")),
    ast.Mult: ("*", ("+", "/", "**", "@")),
    ast.Div: ("/", ("*", "//", "-")),
    ast.FloorDiv: ("//", ("/", "%")),
    ast.Mod: ("%", ("//",)),
    ast.Pow: ("**", ("*",)),
    ast.BitXor: ("^", ("**",)),
    ast.MatMult: ("@", ("*",)),
    ast.And: ("and", ("or",)),
    ast.Or: ("or", ("and",)),
}
_CONFUSED = [
    group.split()
    for group in [
        "min max sum",
        "argmin argmax",
        "max argmax",
        "min argmin",
        "minimum maximum",
        "sum mean len",
        "mean median",
        "std var",
        "any all",
        "append extend",
        "remove pop",
        "sort argsort",
        "sort reverse",
        "sorted reversed",
        "log log2 log10 exp",
        "floor ceil round",
        "zeros ones",
        "int float",
        "list tuple set sorted dict.fromkeys",
        "keys values items",
        "lower upper",
        "sqrt square abs",
        "index count",
        "fit_transform transform",
        "predict predict_proba",
    ]
]
_REDUCTIONS = "sum mean std var min max argmin argmax norm any all median prod logsumexp"
_KEYWORDS = {
    **dict.fromkeys(_REDUCTIONS.split(), ("axis=0", "axis=1", "keepdims=True")),
    **dict.fromkeys(("sort", "sorted"), ("reverse=True",)),
    **dict.fromkeys(("array", "asarray", "zeros_like", "empty_like"), ("dtype=float",)),
    "argsort": ('kind="stable"',),
}
_WRAPPERS = [
    "abs({})",
    "list({})",
    "sorted({})",
    "len({})",
    "sum({})",
    "{}[0]",
    "{}[1]",
    "-{}",
    "[{}]",
    "({},)",
    "{}[::-1]",
    "{}.copy()",
    "{}.lower()",
    "{}.split()",
    "{} ** 2",
    "{} ** 0.5",
]
_NUMPY_WRAPPERS = ["np.asarray({}, dtype=float)", "{}.T", "{}[:, None]", "np.log({})", "np.exp({})"]
EMPTY_VALUES = ("0", "[]", "()", "False", "True")


def undefined_names(code: Code) -> Iterator[str]:
    """Replace a name that is defined nowhere, wherever it is used."""
    undefined = [name for name in code.find(ast.Name) if code.is_undefined(name)]
    for wrong in dict.fromkeys(name.id for name in undefined):
        uses = [name for name in undefined if name.id == wrong]
        variables = code.variables(uses[0])
        known = [*variables, *sorted(code.known), "True", "False", "None", "len", "range"]
        for right in [*difflib.get_close_matches(wrong, known), *variables]:
            yield code.replace_all(dict.fromkeys(uses, right))
        used = {name.id for name in code.find(ast.Name)}
        yield from (code.replace(a, wrong) for a in code.find(ast.arg) if a.arg not in used)


def operators(code: Code) -> Iterator[str]:
    for node in code.nodes:
        match node:
            case ast.Compare(left, comparisons, others):
                places = list(zip([left, *others], comparisons, others, strict=False))
            case ast.BinOp(left, op, right) | ast.AugAssign(left, op, right):
                places = [(left, op, right)]  # type: ignore[list-item]
            case ast.BoolOp(op, [left, right, *_]):
                places = [(left, op, right)]  # type: ignore[list-item]
            case _:
                continue
        for left, operator, right in places:
            old, options = _OPERATORS.get(type(operator), ("", ()))
            if isinstance(right, ast.Constant) and right.value == 1:  # `* 1` would be a removal
                options = tuple(new for new in options if new[0] not in "*/")
            yield from (code.replace_between(left, right, old, new) for new in options)


def constants(code: Code) -> Iterator[str]:
    for node in code.find(ast.Constant, ast.List, ast.Tuple):
        match node:
            case ast.Constant(bool(value)):
                yield code.replace(node, str(not value))
            case ast.Constant(int(value) | float(value)):
                for new in (value + 1, value - 1, type(value)(0), type(value)(1)):
                    match code.parents[node], new:
                        case (ast.BinOp(left, ast.Add() | ast.Sub(), right) as whole, 0) | (
                            ast.BinOp(left, ast.Mult() | ast.Div() | ast.Pow(), right) as whole,
                            1,
                        ) if right is node:  # nobody writes `+ 0` or `* 1`
                            yield _in_place_of(code, whole, code.source(left))
                        case _:
                            yield code.replace(node, repr(new))
            case ast.Constant(None) | ast.List([]) | ast.Tuple([]):
                yield from (code.replace(node, new) for new in EMPTY_VALUES)
            case ast.List(items, ast.Load()) | ast.Tuple(items, ast.Load()):
                yield code.replace(node, f"[{', '.join(map(code.source, items))}]")
                if len(items) == 1:
                    yield from (code.replace(node, new) for new in ("[]", code.source(items[0])))


def functions(code: Code) -> Iterator[str]:
    """Call a function that is easily confused with this one."""
    for call in code.find(ast.Call):
        owner, dot, name = code.source(call.func).rpartition(".")
        others = (other for group in _CONFUSED if name in group for other in group)
        yield from (code.replace(call.func, owner + dot + other) for other in others)


def arguments(code: Code) -> Iterator[str]:
    """Add or drop an argument."""
    for call in code.find(ast.Call):
        function = code.source(call.func)
        name = function.rpartition(".")[2]
        given = [code.source(argument) for argument in (*call.args, *call.keywords)]
        extras = list(_KEYWORDS.get(name, ()))
        if function in ("min", "max", "sorted") and given:
            inner = (node.id for node in ast.walk(call) if isinstance(node, ast.Name))
            for held in (held for held in inner if held in code.variables(call)):
                extras += [f"key={held}.get", f"key={held}.count"]
        if function in ("min", "max", "sorted") or name == "sort":
            extras += [f"key=lambda item: item[{index}]" for index in (0, 1)]
        if function in code.known:
            extras += code.variables(call)
        lists = [[*given, extra] for extra in extras]
        lists += [given[:i] + given[i + 1 :] for i in range(len(given))]
        yield from (code.replace(call, f"{function}({', '.join(new)})") for new in lists)


def off_by_one(code: Code) -> Iterator[str]:
    for node in _values(code):
        match code.parents[node]:
            case ast.Subscript(value=value) if value is node:
                continue
            case ast.Call(ast.Name("range")) | ast.Subscript() | ast.Slice() | ast.Return():
                pass
            case ast.Compare() | ast.Assign() | ast.BinOp(op=ast.Div()):
                pass
            case _:
                continue
        for step in ("+ 1", "- 1"):
            yield _in_place_of(code, node, f"{code.source(node)} {step}")


def removals(code: Code) -> Iterator[str]:
    """Keep only one part of an expression."""
    for node in code.find(ast.expr):
        parts: list[ast.expr] = []
        match node:
            case ast.BinOp(left, _, right):
                parts = [left, right]
            case ast.BoolOp(_, values):
                parts = values
            case ast.UnaryOp(_, part) | ast.Subscript(part) | ast.Attribute(part, "T"):
                parts = [part]
            case ast.Call(ast.Attribute(part), given):
                parts = [part, *given[:1]]
            case ast.Call(_, given):
                parts = given[:1]
            case ast.Compare(left, [_, _], [middle, right]):
                for first, last in (left, middle), (middle, right):
                    yield code.replace(node, code.text[code.span(first)[0] : code.span(last)[1]])
        yield from (_in_place_of(code, node, code.source(part)) for part in parts)


def swaps(code: Code) -> Iterator[str]:
    """Exchange two operands, the ends of a slice, or round and square brackets."""
    for node in code.nodes:
        match node:
            case (
                ast.BinOp(a, _, b)
                | ast.Call(_, [a, b, *_])
                | ast.Tuple([a, b])
                | ast.IfExp(_, a, b)
            ):
                yield code.replace_all({a: code.operand(b), b: code.operand(a)})
            case ast.AugAssign(a, _, b):
                yield code.replace_all({a: code.source(b), b: code.source(a)})
            case ast.Subscript(ast.Attribute() as method, index):
                yield code.replace(node, f"{code.source(method)}({code.source(index)})")
            case ast.Call(ast.Name(name), [index]) if name in code.variables(node):
                yield code.replace(node, f"{name}[{code.source(index)}]")
            case ast.Slice(ast.expr() as bound, None, None):
                yield code.replace(node, f":{code.source(bound)}")
            case ast.Slice(None, ast.expr() as bound, None):
                yield code.replace(node, f"{code.source(bound)}:")


def fields(code: Code) -> Iterator[str]:
    """Compare one field of two records, or assign whole records instead of one field."""
    for node in code.find(ast.Compare, ast.Assign):
        match node:
            case ast.Compare(left, [_], [right]) if not isinstance(right, ast.Constant):
                for index in 0, 1, -1:
                    yield code.replace_all(
                        {n: f"{code.operand(n)}[{index}]" for n in (left, right)}
                    )
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                items = (n for n in (*targets, *values) if isinstance(n, ast.Subscript))
                nested = (n for n in items if isinstance(n.value, ast.Subscript))
                yield code.replace_all({n: code.source(n.value) for n in nested})


def variables(code: Code) -> Iterator[str]:
    for node in code.find(ast.Name):
        parent, names, is_known = code.parents[node], code.variables(node), node.id in code.known
        if isinstance(parent, ast.Call) and parent.func is node:
            names = sorted(code.known) if is_known else []
        elif isinstance(parent, ast.Attribute) and is_known:
            names = []  # a module
        yield from (code.replace(node, name) for name in names)


def variables_for_values(code: Code) -> Iterator[str]:
    """Use a variable where a number or an item stands, or look an index up in a variable."""
    for node in code.find(ast.Constant, ast.Subscript):
        for name in code.variables(node):
            yield code.replace(node, name)
            if isinstance(node, ast.Subscript):
                yield code.replace(node.slice, f"{name}[{code.source(node.slice)}]")


def missing_steps(code: Code) -> Iterator[str]:
    """Apply one more step to a value, such as its absolute value or its transpose."""
    for loop in code.find(ast.For, ast.comprehension):
        for pattern in ("range(len({}))", "range({})", "enumerate({})", "{}.items()"):
            yield code.replace(loop.iter, pattern.format(code.operand(loop.iter)))
    patterns = _WRAPPERS + (_NUMPY_WRAPPERS if "np" in code.known else [])
    for node in _values(code):
        for pattern in patterns:
            inner = code.operand(node) if pattern[0] in "{-" else code.source(node)
            yield _in_place_of(code, node, pattern.format(inner))


def _values(code: Code) -> Iterator[ast.expr]:
    """Yield the expressions that compute a value: not constants, targets or functions' names."""
    for node in code.find(
        ast.Name, ast.Call, ast.Subscript, ast.BinOp, ast.ListComp, ast.Attribute
    ):
        parent = code.parents[node]
        is_module = isinstance(node, ast.Name) and node.id not in code.variables(node)
        is_unused = isinstance(parent, ast.Expr) or getattr(parent, "func", None) is node
        if not (is_module or is_unused or isinstance(getattr(node, "ctx", None), ast.Store)):
            yield node


def _in_place_of(code: Code, node: ast.expr, new: str) -> str:
    """Replace an expression, with brackets if the new one could bind to what is around it."""
    parent, (start, end) = code.parents[node], code.span(node)
    tight = isinstance(parent, ast.BinOp | ast.UnaryOp | ast.Attribute) or (
        isinstance(parent, ast.Subscript) and parent.value is node
    )
    loose = new.startswith("-") or any(f" {sign}" in new for sign in "+-*/%@")
    bracketed = code.text[start - 1 : start] + code.text[end : end + 1] == "()"
    return code.replace(node, f"({new})" if tight and loose and not bracketed else new)
