"""`pyproject.toml` declares what the product imports, once each, and nothing else."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = [
    line
    for extra, lines in PROJECT["optional-dependencies"].items()
    if extra not in ("dev", "bench")
    for line in lines
]
REQUIREMENTS = [Requirement(line) for line in (*PROJECT["dependencies"], *EXTRAS)]
DECLARED = [canonicalize_name(requirement.name) for requirement in REQUIREMENTS]
# Starlette reads forms with the first, a notebook's plots are drawn with the second, and the third
# is run as a program.
INDIRECT = {"python-multipart", "matplotlib-inline", "otter-grader"}


def imported():
    folders = ("src", "graders", "solutions", "labs")
    files = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    modules = set()
    for path in files:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                modules.add(node.module)
    owners = packages_distributions()
    outside = {name.partition(".")[0] for name in modules} - sys.stdlib_module_names - {"nearbayes"}
    ours = {name for path in files for name in (path.stem, path.parent.name)} - owners.keys()
    return {canonicalize_name(owners.get(name, [name])[0]) for name in outside - ours}


def test_what_is_imported_is_declared_once():
    assert sorted(DECLARED) == sorted(imported() | INDIRECT)


def test_every_dependency_has_a_lower_bound():
    unbounded = [r.name for r in REQUIREMENTS if not any(s.operator == ">=" for s in r.specifier)]
    assert unbounded == []
