"""`grade` tells the instructor of a package that this machine lacks."""

import pytest
from homework import nearbayes, script, write


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_grade_names_a_missing_package_and_who_needs_it(tmp_path, options):
    needy = "import absent_package\nmanhattan = lambda x, y: absent_package.norm(x, y)\n"
    write(tmp_path, {"ann.py": script() + needy, "bob.py": script()})
    result = nearbayes("grade", "distances", tmp_path, "--trust", "--jobs", "1", *options)
    assert "package absent_package, which these students import: ann." in result.stderr
