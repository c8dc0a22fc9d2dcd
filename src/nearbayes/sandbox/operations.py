"""What one end of a connection can ask the other to do with an object."""

import builtins
import copy
import marshal
from importlib import import_module
from inspect import signature
from types import FunctionType, ModuleType
from typing import Any

from nearbayes.sandbox import values
from nearbayes.sandbox.protocol import Operation

# A private copy for the functions below: the code under test may patch the real builtins.
globals()["__builtins__"] = dict(vars(builtins))


def perform(op: Operation, target: Any, name: str, args: Any, kwargs: dict[str, Any]) -> Any:
    """`member` and `special` take an attribute from one given class, as `super()` does.

    `quietly` is a call that no test wrote, and that feedback therefore never shows. `load` makes a
    module of a grader's compiled code.
    """
    __tracebackhide__ = True
    match op:
        case "call" | "quietly":
            return (getattr(target, name) if name else target)(*args, **kwargs)
        case "get":
            return signature(target) if name == "__signature__" else getattr(target, name)
        case "set":
            return setattr(target, name, args[0])
        case "swap":
            old = getattr(target, name)
            setattr(target, name, args[0])
            return old
        case "delete":
            return delattr(target, name)
        case "member":
            return _bound(vars(target)[name], *args) if args else vars(target)[name]
        case "special":
            return _bound(vars(args[0])[name], target, type(target))(*args[1:], **kwargs)
        case "contents":
            return values.held(target)
        case "copy":
            return copy.deepcopy(target) if name == "deepcopy" else copy.copy(target)
        case "load":
            module = ModuleType(name)
            exec(marshal.loads(args[0]), vars(module))
            return module
        case "import":
            return import_module(name)
        case "equals anything":
            try:
                return bool(target == object())
            except Exception:
                return False


def renamed_parameters(
    function: Any, wanted: tuple[str, ...], keywords: dict[str, Any]
) -> dict[str, str]:
    """For each keyword that the function lacks, its own parameter in the `wanted` one's place."""
    code = function.__code__ if type(function) is FunctionType else None
    if not wanted or (code and keywords.keys() <= set(code.co_varnames[: code.co_argcount])):
        return {}
    try:
        parameters = signature(function).parameters.values()
    except (TypeError, ValueError):
        return {}
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return {}
    own = [parameter.name for parameter in parameters]
    places = zip(wanted, own, strict=False)
    return {w: name for w, name in places if w in keywords and w not in own and name not in wanted}


def _bound(member: Any, instance: object, kind: type) -> Any:
    return member.__get__(instance, kind) if hasattr(type(member), "__get__") else member
