"""A class whose assignments are a folder and a script, on the site and in the terminal."""

import ast
import io
import json
import shutil
import sys
import zipfile

import pytest
from adapters.nbgrader.command import run_nbgrader
from classroom.kit import Instructor, written, zipped
from folder_course import ALMOST, CART, EVIDENCE, MONEY, SCRIPT, SHOP, TABLE, work
from notebook_samples import cell, notebook
from own_courses import write
from web.served import Server, User, make_class, words

from nearbayes.classroom import submit_client
from nearbayes.classroom.submit_cell import client_words
from nearbayes.sandbox.confinement import why_unconfinable

pytest.importorskip("nbgrader")

STUB = "/assignments/shop/stub.zip"
QUESTION = "tasks: [{name: why, points: 2, manual: true, prompt: 'Why cents?'}]"


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    if reason := why_unconfinable():
        pytest.skip(reason)
    root = tmp_path_factory.mktemp("folders")
    course = write(root / "course", SHOP | {"assignments/shop.yaml": QUESTION})
    names = dict.fromkeys(["ann", "bob", "cy", "di", "ed"], "A Student")
    folder = make_class(root / "class", names, dict.fromkeys(["shop", "triple"]), course)
    with Server(folder.root) as server, User(server.link) as staff:
        staff.links, staff.run = staff.make_links(), Instructor(folder.root)
        yield staff


def upload(student, filename, data):
    student.send_form("/assignments/shop/upload", {"file": (filename, data)}).raise_for_status()
    return student.page("/assignments/shop?wait=30")


def test_a_folder_is_downloaded_and_comes_back_whole_or_a_module_at_a_time(school):
    with User(school.links["ann"]) as ann:
        assert not ann.page("/assignments/shop").select("textarea")
        with zipfile.ZipFile(io.BytesIO(ann.get("/assignments/shop/stub.zip").content)) as archive:
            files = {name: archive.read(name).decode() for name in archive.namelist()}
        assert "* 100" not in "".join(files.values())
        files["shop/shop.ipynb"] = files["shop/shop.ipynb"].replace("YOUR ANSWER HERE", "Exact.")
        files["shop/shop/money.py"] = MONEY
        assert words(upload(ann, "mine.zip", zipped(files)), "#score") == "1 / 5"
        assert words(upload(ann, "cart (1).py", CART), "#score") == "3 / 5"
        refused = ann.send_form("/assignments/shop/upload", {"file": ("other.py", CART)})
        assert "Name the file as one of" in refused.text
    assert "Exact." in school.run("answers", "shop", "why")
    assert "shop/money.py" in words(school.page("/class/grades/shop/ann"), "summary")


def test_a_script_has_an_editor_and_no_notebook(school):
    with User(school.links["ann"]) as ann:
        page = ann.submit("triple", SCRIPT)  # its variable is named as a task of `shop` is
    assert (words(page, "#score"), words(page, ".heading a[download]")) == ("1 / 1", "triple.py")


def test_only_staff_see_the_evidence_and_one_button_accepts_that_answer(school):
    with User(school.links["bob"]) as bob:
        page = upload(bob, "mine.zip", zipped(work(TABLE)))
        assert "waits for staff" in words(page, "#result")
        attempt = bob.page(page.select_one("#attempts a")["href"])
        assert EVIDENCE not in str(page) + str(attempt)
        queue = school.page("/class/marking/shop")
        assert EVIDENCE in words(queue, "#held")
        form = queue.select_one("#held form[action*=bob]")
        fields = {i["name"]: i["value"] for i in form.select("input") if i["name"] != "csrf"}
        upload(bob, "cart.py", TABLE.replace("[])", "list())"))
        school.send_form(form["action"], **fields).raise_for_status()
        page = bob.page("/assignments/shop")
        assert words(page, "#score") == "3 / 5"
        links = page.select("#attempts a[href*=attempts]:not([href$=download])")
        newer, accepted = (bob.page(link["href"]).text for link in links)
        assert ("waits for staff" in newer, "waits for staff" in accepted) == (True, False)


def test_the_terminal_reports_and_accepts_and_no_students_file_has_the_evidence(school, tmp_path):
    run = school.run
    run("collect", "shop", write(tmp_path, work(TABLE, top="cy/") | work(ALMOST, top="di/")))
    assert "cy: evens is held. It is right" in run("grade", "shop", "--jobs", 1)
    figures = json.loads(run("report", "shop", "--json"))
    assert "cy" in [held["student"] for held in figures["held"]]
    (missing,) = figures["missing_tests"]
    assert (missing["students"], missing["example"]["call"]) == (["di"], "evens([2])")
    assert "evens([2])" in words(school.page("/class/grades/shop"), "#missing-tests")
    pages = [p for step in ("autograded", "feedback") for p in run.root.glob(f"{step}/*/shop/*")]
    assert any("waits for staff" in page.read_text() for page in pages)
    assert not any("evens([" in page.read_text() for page in pages)
    assert "nothing to accept" in run("mark", "shop", "di", "evens", "--accept", exit_code=2)
    assert "shop: 3/5" in run("mark", "shop", "cy", "evens", "--accept")
    assert run.nbgrader_scores("shop")["cy"] == 3


def test_stock_nbgrader_refuses_an_otter_source_and_a_broken_one_stops_nothing(school, tmp_path):
    copy = shutil.copytree(school.run.root, tmp_path / "class", ignore=shutil.ignore_patterns(".*"))
    run, path = Instructor(copy), copy / "source/hw/hw.ipynb"
    written(path, notebook([cell("import otter"), cell("x = 7351 # SOLUTION")]))
    case = {"code": ">>> x > 0\nTrue"}
    test = {"name": "q1", "points": 1, "suites": [{"type": "doctest", "cases": [case]}]}
    written(path.parent / "tests/q1.py", f"OK_FORMAT = True\ntest = {test}")
    run("release", "hw")
    with pytest.raises(AssertionError, match="nearbayes class release hw"):
        run_nbgrader(["generate_assignment", "hw", "--force"], copy, {})
    assert "7351" not in (copy / "release/hw/hw.ipynb").read_text()
    written(path, "{")
    assert "students have a score" in run("report", "shop")
    assert "cannot be read" in run("release", "hw", exit_code=2)


def test_one_part_of_a_folder_is_handed_in_only_with_the_others(school, tmp_path, monkeypatch):
    with User(school.links["ed"]) as ed:
        shutil.unpack_archive(written(tmp_path / "s.zip", ed.get(STUB).content), tmp_path)
    folder, shown = tmp_path / "shop", []
    money = "from . import rate\ndef cents(amount):\n    return amount * rate.CENTS\n"
    write(folder, {"shop/cart.py": CART, "shop/money.py": money, "shop/rate.py": "CENTS = 100"})
    client = submit_client.Client(school.links["ed"], client_words("en"), print)
    for alone in ("shop/cart.py", "shop.ipynb"):
        with pytest.raises(submit_client.SubmitError, match="hand in the folder"):
            client.hand_in(lambda alone=alone: folder / alone, "shop", bool)

    def run_cell(notebook, *answers):
        cell = json.loads((folder / "shop.ipynb").read_text())["cells"][-1]["source"]
        arguments = ast.literal_eval(ast.parse(cell).body[0].value.args[1])["arguments"]
        waiting = list(answers)
        monkeypatch.setattr("builtins.input", lambda _: waiting.pop(0))
        monkeypatch.setattr(submit_client, "_saved_notebook", lambda *_: folder / notebook)
        submit_client.run_cell(*arguments)
        assert not waiting

    monkeypatch.setitem(sys.modules, "ipykernel", None)
    monkeypatch.setattr("IPython.display.display", lambda data, raw: shown.append(data))
    shutil.copy(folder / "shop.ipynb", folder / "shop (1).ipynb")
    run_cell("shop (1).ipynb", "y")  # the folder has another copy, which would be graded
    run_cell("shop.ipynb", "y", "n")
    assert not shown
    run_cell("shop.ipynb", "y", "y")
    assert shown[0]["text/plain"].count("✓") == 3
