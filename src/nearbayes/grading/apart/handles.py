"""Handles: what a check holds in place of an object that stays in the worker."""

import copy
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from nearbayes.grading.notation import WIDTH, show, show_call
from nearbayes.sandbox.objects import Remote, contents_of

if TYPE_CHECKING:
    from nearbayes.grading.apart.proxy import StudentProxy

_MAX_STEPS = 8
_DESCRIPTIVE = ("__name__", "__qualname__", "__doc__", "__dict__")
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_ARITHMETIC = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "matmul": "@",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "pow": "**",
    "and": "&",
    "or": "|",
    "xor": "^",
}
_FUNCTIONS: tuple[Any, ...] = (len, str, iter, reversed, abs, bool, int, float, round)


class Handle(Remote):
    """Forwards attributes, calls and operators to the worker, and remembers them for feedback.

    `_label` is the code that made the object, and `_steps` is what has been done with it since.
    A method's `_receiver` is the object that it came from, with its name there.
    """

    _proxy: "StudentProxy"
    _receiver: tuple["Handle", str] | None = None
    _definition = ""
    _steps: tuple[str, ...] = ()

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """Let `isinstance` see the library's class that the object inherits from."""
        return self._base or Handle

    def __getattr__(self, name: str) -> Any:
        __tracebackhide__ = True
        if name.startswith("__") and name not in _DESCRIPTIVE:
            raise AttributeError(name)
        value = self._use(f"{{}}.{name}", getattr, self, name)
        if isinstance(value, Handle) and value._receiver is None:
            value._receiver = self, name
        return value

    def __setattr__(self, name: str, value: object) -> None:
        if name.startswith("_"):
            object.__setattr__(self, name, value)
        else:
            self._use(f"{{}}.{name} = {_text(value)}", setattr, self, name, value, changes=True)

    def __call__(self, /, *args: object, **kwargs: object) -> Any:
        __tracebackhide__ = True
        receiver, name = self._receiver or (self, "")
        form = "{}" + _escaped(show_call(f".{name}" if name else "", args, kwargs))
        return receiver._use(form, self, *args, kwargs=kwargs, changes=bool(name))

    def __getitem__(self, key: object) -> Any:
        return self._use(f"{{}}[{_text(key)}]", operator.getitem, self, key)

    def __setitem__(self, key: object, value: object) -> None:
        form = f"{{}}[{_text(key)}] = {_text(value)}"
        self._use(form, operator.setitem, self, key, value, changes=True)

    def __delitem__(self, key: object) -> None:
        self._use(f"del {{}}[{_text(key)}]", operator.delitem, self, key, changes=True)

    def __contains__(self, item: object) -> Any:
        return self._use(f"{_text(item)} in {{}}", operator.contains, self, item)

    def __next__(self) -> Any:
        return self._use("next({})", next, self, changes=True)

    def __neg__(self) -> Any:
        return self._use("-{}", operator.neg, self)

    def __enter__(self) -> Any:
        return self._use("{}.__enter__()", operator.methodcaller("__enter__"), self, changes=True)

    def __exit__(self, *exception: object) -> None:
        self._proxy.quietly(operator.methodcaller("__exit__", None, None, None), self)

    def __deepcopy__(self, memo: object) -> Any:
        return self._use("deepcopy({})", copy.deepcopy, self)

    def __instancecheck__(self, instance: object) -> bool:
        return (
            isinstance(instance, Handle) and self._proxy.quietly(isinstance, instance, self) is True
        )

    def __hash__(self) -> int:
        return hash(contents_of(self) if self._contents else self._proxy.quietly(hash, self))

    def __repr__(self) -> str:
        return show(contents_of(self)) if self._contents else self._proxy.describe(self)

    def _use(
        self,
        form: str,
        function: Callable[..., Any],
        *args: object,
        kwargs: dict[str, object] | None = None,
        changes: bool = False,
    ) -> Any:
        """Call a function in the worker. `form` tells it as Python, with `{}` for this object."""
        __tracebackhide__ = True
        text = expression = form.format(self._label)
        if self._steps:
            text = "; ".join([f"x = {self._label}", *self._steps, form.format("x")])
        if changes:
            steps = (*self._steps, form.format("x"))
            self._steps = steps if len(steps) <= _MAX_STEPS else ("…", *steps[2:])
        value = self._proxy.use(function, args, kwargs or {}, text, self._definition)
        return named(value, expression, self._definition)

    def _operate(self, name: str, symbol: str, other: object, reflected: bool = False) -> Any:
        """Apply an operator. An object that could answer as it likes sees no expected value."""
        __tracebackhide__ = True
        function = getattr(operator, f"__{name}__")
        if type(other).__module__.startswith(("_pytest", "unittest")):
            return NotImplemented  # `approx` and `ANY` do the comparing themselves
        if not isinstance(other, Handle) and not self._proxy.may("meets plain values"):
            if not self._contents:
                return NotImplemented
            mine = contents_of(self)
            return function(other, mine) if reflected else function(mine, other)
        if reflected:
            return self._use(f"{_text(other)} {symbol} {{}}", function, other, self)
        result = self._use(f"{{}} {symbol} {_text(other)}", function, self, other)
        if name == "eq" and result is not False and self._proxy.quietly(function, self, object()):
            return self._proxy.may("equals anything") and result
        return result


def named(value: Any, expression: str, definition: str) -> Any:
    """Note, if the value is a new handle, which code made it and which definition that used."""
    if isinstance(value, Handle) and not value._definition:
        value._definition = definition
        value._label = expression if len(expression) <= WIDTH else value._label
    return value


def _text(value: object) -> str:
    return _escaped(show(value, 12, arrays=True))


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _add_method(name: str, method: Callable[..., Any]) -> None:
    setattr(Handle, f"__{name}__", method)


for _function in _FUNCTIONS:
    _name = _function.__name__
    _add_method(
        _name, lambda self, *more, f=_function, n=_name: self._use(f"{n}({{}})", f, self, *more)
    )
for _name, _symbol in (_COMPARISONS | _ARITHMETIC).items():
    _add_method(_name, lambda self, other, n=_name, s=_symbol: self._operate(n, s, other))
for _name, _symbol in _ARITHMETIC.items():
    _add_method(
        f"r{_name}", lambda self, other, n=_name, s=_symbol: self._operate(n, s, other, True)
    )
