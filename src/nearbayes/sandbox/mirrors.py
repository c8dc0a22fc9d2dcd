"""Mirrors: local classes and objects that stand for those at the other end of the wire.

Each remote class gets a local class with the same name, bases and special methods, so that
`isinstance`, `except`, `for` and `super()` work as they do on the real one. An instance of a
subclass of `list`, `int` or an exception also has its contents here.
"""

import builtins
from collections.abc import Callable, Iterable
from types import MethodType
from typing import Any

# A private copy for the functions below: the code under test may patch the real builtins.
globals()["__builtins__"] = dict(vars(builtins))

_ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and xor or"
BINARY = frozenset(
    [f"__{side}{name}__" for name in _ARITHMETIC.split() for side in ("", "r", "i")]
    + [f"__{name}__" for name in ("eq", "ne", "lt", "le", "gt", "ge")]
)
_OTHER = """
    repr str bytes format hash bool call len length_hint getitem setitem delitem missing iter next
    reversed contains neg pos abs invert complex int float index round trunc floor ceil enter exit
    dir array fspath
"""
SPECIAL = BINARY | {f"__{name}__" for name in _OTHER.split()}
# The attributes with double underscores that are the remote object's rather than the mirror's.
_DESCRIPTIVE = """
    name qualname doc annotations defaults all version author slots members match_args wrapped
    dataclass_fields code abstractmethods flags
"""
_OF_CLASSES = frozenset(f"__{name}__" for name in _DESCRIPTIVE.split()) - {
    "__name__",
    "__qualname__",
    "__slots__",
}
_OF_OBJECTS = frozenset(f"__{name}__" for name in (*_DESCRIPTIVE.split(), "dict", "func", "self"))
# How to read the contents of a subclass's instance, without running any of its methods.
IMMUTABLE: dict[type, Callable[[Any], Any]] = {
    int: int.__int__,
    float: float.__float__,
    str: str.__str__,
    bytes: bytes.__bytes__,
    tuple: lambda item: tuple(tuple.__iter__(item)),
    frozenset: lambda item: frozenset(frozenset.__iter__(item)),
}


def is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def is_mirror(item: object) -> bool:
    """Whether it is a mirror class, a subclass of one, or an instance of either."""
    return isinstance(type(item), MirrorType) or issubclass(type(item), MirrorType)


def link_of(item: Any) -> Any:
    kind = item if issubclass(type(item), MirrorType) else type(item)
    return type.__getattribute__(kind, "__link__")


def local_base(kind: type) -> Any:
    """The class that holds the contents of a mirror's instances: `object` if there are none."""
    return type.__getattribute__(kind, "__contents__")


class Member:
    """An attribute that a remote class defines, as `super()` finds it."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __set_name__(self, owner: type, name: str) -> None:
        self.owner = owner

    def __get__(self, instance: object, kind: type | None = None) -> Any:
        return link_of(self.owner).ask("member", self.owner, self.name, (instance, kind))

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        """`autospec` makes a mock that can be called only if this can."""
        return self.__get__(None, self.owner)(*args, **kwargs)


class MirrorType(type):
    """The metaclass of mirrors. A subclass that is written at this end has it too."""

    def __call__(cls, /, *args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        return link_of(cls).ask("call", cls, "", args, kwargs)

    def __getattribute__(cls, name: str) -> Any:
        if (name in _OF_CLASSES or name == "__signature__" or not is_dunder(name)) and _known(cls):
            return link_of(cls).ask("get", cls, name)
        return type.__getattribute__(cls, name)

    def __setattr__(cls, name: str, value: object) -> None:
        if not _known(cls):
            return type.__setattr__(cls, name, value)
        # `mock.patch` takes the attribute from `vars(cls)`, and puts that back when it is done.
        member = vars(cls).get(name)
        if type(member) is Member or getattr(member, "__module__", None) == __name__:
            if "replaced" not in vars(member):
                vars(member)["replaced"] = link_of(cls).ask("member", cls, name)
            value = vars(member)["replaced"] if value is member else value
        link_of(cls).ask("set", cls, name, (value,))
        return None

    def __delattr__(cls, name: str) -> None:
        link_of(cls).ask("delete", cls, name)

    def __getitem__(cls, key: object) -> Any:  # `Stack[int]`
        return cls


class _EnumType(MirrorType):
    """The metaclass of the mirror of a class that can be iterated over."""

    def __bool__(cls) -> bool:
        return True


def _of_the_metaclass(name: str) -> Callable[..., Any]:
    return lambda cls, *args: link_of(cls).ask("call", cls, name, args)


for _name in ("__iter__", "__len__", "__getitem__", "__contains__", "__reversed__"):
    setattr(_EnumType, _name, _of_the_metaclass(_name))


def _known(kind: type) -> bool:
    """Whether the other end has this class. It learns of a local subclass on first use."""
    link = link_of(kind)
    return link is not None and id(kind) in link.numbers


class Mirror(metaclass=MirrorType):
    """The base of all mirror classes."""

    __link__: Any = None
    __contents__: type = object
    __library_class__: type | None = None

    def __getattribute__(self, name: str) -> Any:
        __tracebackhide__ = True
        kind = type(self)
        if name == "__class__":  # `isinstance` asks for it when the type does not match
            return vars(kind).get("__library_class__") or kind
        if is_dunder(name):
            remote = name in _OF_OBJECTS or name == "__signature__"
        else:
            remote = not hasattr(local_base(kind), name) or _overrides(kind, name)
        if remote:
            return link_of(self).ask("get", self, name)
        return object.__getattribute__(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        if is_dunder(name):
            object.__setattr__(self, name, value)
        else:
            link_of(self).ask("set", self, name, (value,))

    def __delattr__(self, name: str) -> None:
        link_of(self).ask("delete", self, name)

    def __copy__(self) -> Any:
        return link_of(self).ask("copy", self, "copy")

    def __deepcopy__(self, memo: object) -> Any:
        return link_of(self).ask("copy", self, "deepcopy")


def _overrides(kind: type, name: str) -> bool:
    return any(name in vars(base) for base in kind.__mro__ if isinstance(base, MirrorType))


def mirror_class(
    link: object, module: str, name: str, bases: Iterable[type], members: Iterable[str], flags: str
) -> Any:
    """Make the mirror of a class, from the names that it defines itself.

    `flags` may have "unhashable", "function" and "enum".
    """
    mirrors = [base for base in bases if isinstance(base, MirrorType)]
    common = [base for base in bases if not isinstance(base, MirrorType) and base is not object]
    contents = next((c for c in (*common, *map(local_base, mirrors)) if c is not object), object)
    names: dict[str, Any] = {"__module__": module, "__link__": link, "__contents__": contents}
    made: list[type] = []
    for member in members:
        if member in SPECIAL or member == "__init__":
            names[member] = _special(made, member)
        elif not is_dunder(member):
            names[member] = Member(member)
    if "unhashable" in flags:
        names["__hash__"] = None
    elif "__hash__" in names and contents is not object and contents.__hash__:
        names["__hash__"] = contents.__hash__  # a string's hash differs between processes
    if "function" in flags:
        names["__get__"] = lambda self, owner, _=None: (
            self if owner is None else MethodType(self, owner)
        )
    metaclass = _EnumType if "enum" in flags else MirrorType
    made.append(metaclass(name, (*(mirrors or [Mirror]), *common), names))
    return made[0]


def _special(made: list[type], name: str) -> Callable[..., Any]:
    def forward(self: object, /, *args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        return link_of(made[0]).operate(made[0], name, self, args, kwargs)

    return forward


def contents_of(item: Any) -> Any:
    """What the mirror of a list, a number or the like holds, without the behaviour of its class."""
    if not is_mirror(item) or isinstance(item, MirrorType):
        return item
    base = local_base(type(item))
    if base in IMMUTABLE:
        return IMMUTABLE[base](item)
    if issubclass(base, dict):
        return dict(base.items(item))
    return base(base.__iter__(item)) if hasattr(base, "__iter__") else item
