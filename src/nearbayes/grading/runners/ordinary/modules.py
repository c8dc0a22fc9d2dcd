"""What a test gets from `import NAME`: a module whose attributes are those of the homework."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn

from nearbayes.grading.apart.proxy import Stopped, StudentProxy
from nearbayes.grading.apart.reference import Reference
from nearbayes.grading.feedback.exchange import Exchange
from nearbayes.grading.loading import LoadedSubmission
from nearbayes.grading.runners.ordinary.files import SharedFiles
from nearbayes.sandbox.client import Worker
from nearbayes.sandbox.exports import is_from_a_library
from nearbayes.sandbox.mirrors import BINARY, MirrorType, is_dunder
from nearbayes.sandbox.protocol import Call, Operation, Reply
from nearbayes.submission.statements import docstring

if TYPE_CHECKING:
    from nearbayes.grading.runners.ordinary.surroundings import Surroundings


class ModuleProxy(StudentProxy):
    """Sends the calls of a test file that imports the homework.

    While the tests are `importing`, a call that raises costs only those that use its result.
    """

    importing = False

    def begin(self, worker: Worker, surroundings: "Surroundings", files: SharedFiles) -> None:
        self._worker, self.surroundings, self._files = worker, surroundings, files
        files.restore(worker.folder)
        self.imported: dict[str, Exchange] = {}
        self.always_equal: Exchange | None = None
        self._asked: set[type] = set()
        super().attach()

    def attach(self) -> Worker:
        """Return the worker. It holds the test's objects, so no other replaces it if it dies."""
        return self._worker

    def use(
        self,
        worker: Worker,
        op: Operation,
        owner: Any,
        name: str = "",
        args: Iterable[Any] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        __tracebackhide__ = True
        args = [self._files.within_reach(value, worker.folder) for value in args]
        kwargs = {k: self._files.within_reach(v, worker.folder) for k, v in (kwargs or {}).items()}
        with (
            self._turn,
            self.surroundings.carried_over(lambda *r: super(ModuleProxy, self).use(worker, *r)),
        ):
            try:
                value = super().use(worker, op, owner, name, args, kwargs)
            except Exception as error:
                is_call = (
                    self.last and self.last.reply.value is error and self.last.call.op == "call"
                )
                if self.importing and self.last and is_call:
                    return Missing(self.last, self.surroundings.proxy)
                raise
            finally:
                if worker.alive:
                    self._files.restore(worker.folder)
            if self.importing and self.last and (op, owner is None) == ("get", True):
                self.imported[self.last.call.name] = self.last
            if self.last and self.last.reply.value is value and self._equals_anything(value):
                self.always_equal = self.always_equal or self.last
            return value

    def _equals_anything(self, value: object) -> bool:
        """Whether it is an object that equals anything, where the solution returns none such."""
        kind = type(value)
        if not isinstance(kind, MirrorType) or kind in self._asked:
            return False
        self._asked.add(kind)
        if not any("__eq__" in vars(base) for base in kind.__mro__ if isinstance(base, MirrorType)):
            return False
        said = super().use(self._worker, "equals anything", value)
        return said is True and not self._may("equals anything")


class Missing:
    """Stands for a name that the homework lacks, or for the result of a call that failed."""

    def __init__(self, cause: Exchange, proxy: Callable[[], ModuleProxy]) -> None:
        vars(self).update(_cause=cause, _proxy=proxy)

    def __call__(self, *args: object, **kwargs: object) -> Any:
        __tracebackhide__ = True
        return self if self._proxy().importing else self._fail()

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return self()

    def __mro_entries__(self, bases: object) -> tuple[type]:
        return (type("Missing", (), {"__new__": lambda *_, **__: self()}),)

    def __iter__(self) -> Any:
        return iter(()) if self._proxy().importing else self._fail()

    def __bool__(self) -> bool:
        return bool(self() is None)

    def _fail(self) -> NoReturn:
        proxy: ModuleProxy = self._proxy()
        proxy.stop = proxy.last = self._cause
        raise Stopped


for _name in (*BINARY, "__getitem__", "__instancecheck__"):
    setattr(Missing, _name, Missing.__call__)


def proxy_modules(
    loaded: LoadedSubmission,
    reference: Reference,
    files: SharedFiles,
    proxy: Callable[[], ModuleProxy],
) -> dict[str, ModuleType]:
    """Return proxies of the homework and of the handed-out modules, whose classes it may use."""
    modules = {
        name: _proxy_module(name, name, {}, {**own}, proxy) for name, own in files.modules.items()
    }
    name = loaded.assignment.name
    modules[name] = _proxy_module(name, None, vars(reference.__solution__), {}, proxy)
    modules[name].__doc__ = docstring(loaded.submission.source)
    return modules


def _proxy_module(
    name: str,
    remote: str | None,
    model: dict[str, Any],
    own: dict[str, Any],
    proxy: Callable[[], ModuleProxy],
) -> ModuleType:
    """Return a proxy of the worker's module `remote`, or of the homework if that is None.

    `model` has the solution's names, and `own` those that are not asked of the worker.
    """
    star = own.get("__all__", model.get("__all__", model))

    def use(op: Operation, attribute: str, *args: object) -> Any:
        __tracebackhide__ = True
        worker = proxy().attach()
        owner = proxy().use(worker, "import", None, remote) if remote else None
        return proxy().use(worker, op, owner, attribute, args)

    class Proxy(ModuleType):
        @property
        def __dict__(self) -> Any:  # type: ignore[override]
            return _Names(self)

        def __getattr__(self, attribute: str) -> Any:
            __tracebackhide__ = True
            if attribute == "__all__":  # a star brings no name that could replace the test's own
                return [name for name in star if not name.startswith("_")]
            if is_dunder(attribute) and attribute not in ("__version__", "__author__"):
                raise AttributeError(attribute)
            if attribute in own:
                return own[attribute]
            if not proxy().importing:
                return use("get", attribute)
            if is_from_a_library(model.get(attribute)):
                return model[attribute]
            try:
                return use("get", attribute)
            except AttributeError:
                if attribute not in model:
                    raise
            absent = Exchange(Call(0, attribute), Reply(uncallable=""), text=attribute)
            return Missing(absent, proxy)

        def __setattr__(self, attribute: str, value: object) -> None:
            if is_dunder(attribute):
                return super().__setattr__(attribute, value)
            own.clear()  # a patch must reach the functions that use the name
            use("set", attribute, value)
            return None

        def __delattr__(self, attribute: str) -> None:
            use("delete", attribute)

        def __dir__(self) -> list[str]:
            return list(use("quietly", "__dir__"))

    module = Proxy(name)
    module.__spec__ = ModuleSpec(name, None)
    return module


class _Names(Mapping[str, Any]):
    """The result of `vars(module)`, where a patch looks for what it must later put back."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def __getitem__(self, name: str) -> Any:
        try:
            return getattr(self._module, name)
        except AttributeError:
            raise KeyError(name) from None

    def __iter__(self) -> Iterator[str]:
        return (name for name in dir(self._module) if not is_dunder(name))

    def __len__(self) -> int:
        return len(list(iter(self)))
