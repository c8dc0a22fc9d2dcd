"""The built wheel, in an environment of its own, away from the checkout."""

import os
import site
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

import pytest
from homework import manhattan_that, nearbayes, needs_confinement, reports, script, write

NOBODY = 65534


@pytest.fixture(scope="module")
def installed(course):
    """The folder and its site-packages. Other packages are borrowed from this environment."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        build = [sys.executable, "-m", "build", "--no-isolation", "--wheel", "--outdir", folder]
        subprocess.run([*build, course.root], check=True, capture_output=True)
        venv.create(folder / "env", symlinks=True)
        (packages,) = folder.glob("env/lib/*/site-packages")
        with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
            wheel.extractall(packages)
        (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
        yield folder, packages


def assert_solutions_are_out_of_reach(folder, packages, **options):
    solution = packages / "nearbayes/content/solutions/distances.py"
    peeks = script(manhattan=manhattan_that(f"open({str(solution)!r}).read()"))
    work = write(folder / "class", {"honest/distances.py": script(), "peeks/distances.py": peeks})
    for trust, score in ([], 8), (["--trust"], 10):
        graded = reports(
            nearbayes("grade", "distances", work, "--json", *trust, cwd=folder, **options)
        )
        assert {name: r["score"] for name, r in graded.items()} == {"honest": 10, "peeks": score}


@needs_confinement
def test_the_wheel_starts_checks_and_grades(installed):
    folder, packages = installed
    python = folder / "env/bin/python"
    assert nearbayes("start", "work", python=python, cwd=folder).returncode == 0
    checked = nearbayes("check", "work/smoothing.py", python=python, cwd=folder)
    assert (checked.returncode, checked.stdout.count("not written yet")) == (1, 3)
    assert_solutions_are_out_of_reach(folder, packages, python=python)


@needs_confinement
@pytest.mark.skipif(
    os.name != "posix" or os.geteuid() != 0, reason="the other tests cover this user"
)
def test_confinement_holds_for_an_ordinary_user(installed):
    folder, packages = installed
    paths = os.pathsep.join([str(packages), *site.getsitepackages()])
    options = {"user": NOBODY, "group": NOBODY, "extra_groups": [], "env": {"PYTHONPATH": paths}}
    for python in (sys.executable, "/usr/bin/python3"):  # root's own Python may be closed to others
        try:
            subprocess.run([python, "-c", "import numpy"], check=True, cwd=folder, **options)
        except (OSError, subprocess.CalledProcessError):
            continue
        assert_solutions_are_out_of_reach(folder, packages, python=python, **options)
        return
    pytest.skip("no Python here can be run by an ordinary user with these packages")
