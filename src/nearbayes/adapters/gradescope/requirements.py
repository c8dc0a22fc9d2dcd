"""Pins the packages that an autograder needs to the versions that are installed here."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.metadata import PackageNotFoundError, distribution, packages_distributions
from pathlib import PurePosixPath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from nearbayes.files.text import decode

_GRADESCOPE = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}
_FOR_NOTEBOOKS = ("ipython", "matplotlib-inline")
# In a notebook's JSON, a line of code begins after a quotation mark or an escaped line break.
_IMPORT = re.compile(r'(?:^|"|\\n)[ \t]*(?:from|import)[ \t]+(\w+)', re.M)


def pinned_requirements(files: Mapping[str, bytes], notebooks: bool) -> list[str]:
    """List what the engine and these course files import, and all that those packages need.

    A package that only Linux needs is not pinned if the export is made on another system.
    """
    code = (decode(data) for name, data in files.items() if name.endswith((".py", ".ipynb")))
    own = {PurePosixPath(name).stem for name in files} | {"otter"}  # it has a stand-in
    imported = {module for text in code for module in _IMPORT.findall(text)} - own
    names = ["nearbayes", *(_FOR_NOTEBOOKS if notebooks else ())]
    names += [name for module in sorted(imported) for name in _providers().get(module, ())]
    wanted = list(map(Requirement, names))
    lines: dict[str, str] = {}
    seen: set[tuple[str, str]] = set()
    while wanted:
        requirement = wanted.pop()
        name = canonicalize_name(requirement.name)
        extras = {extra for extra in ("", *requirement.extras) if (name, extra) not in seen}
        seen |= {(name, extra) for extra in extras}
        if not extras:
            continue
        try:
            installed = distribution(name)
        except PackageNotFoundError:
            lines[name] = f"{name}{requirement.specifier}"
            continue
        lines[name] = f"{name}=={installed.version.partition('+')[0]}"
        for need in map(Requirement, installed.requires or ()):
            if not need.marker or any(
                need.marker.evaluate(_GRADESCOPE | {"extra": e}) for e in extras
            ):
                wanted.append(need)
    return [lines[name] for name in sorted(lines) if name != "nearbayes"]


@cache
def _providers() -> Mapping[str, list[str]]:
    return packages_distributions()
