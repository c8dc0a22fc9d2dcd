"""Every page of a class agrees with its record, and with its policy."""

import json
import shutil
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from classroom.kit import PERFECT, Instructor, add_essay, earning, set_points
from fastapi.testclient import TestClient
from web.in_process import ClassSite, grade_instantly
from web.served import eventually, make_class, soup, words

from nearbayes.classroom.folder import ClassFolder

pytest.importorskip("nbgrader")

PAGE = "/assignments/distances"


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    due = {"distances": datetime.now(UTC) + timedelta(1)}
    return make_class(tmp_path_factory.mktemp("template") / "c", {"bob": "Bob Ray"}, due).root


@pytest.fixture
def site(template, tmp_path, monkeypatch):
    """The site in this process, with Bob signed in and a grader that takes no time."""
    grader, run = (
        grade_instantly(monkeypatch),
        Instructor(shutil.copytree(template, tmp_path / "c")),
    )
    served = ClassSite(run.root)
    with served.enter("bob") as client:

        def submit(code):
            response = client.send_form(f"{PAGE}/submit", code=code)
            return page(f"{PAGE}?wait=30") if response.is_success else soup(response)

        def page(path=PAGE):
            return soup(client.get(path))

        yield SimpleNamespace(run=run, grader=grader, get=client.get, page=page, submit=submit)


def test_work_is_regraded_if_the_grader_is_edited_meanwhile(site, monkeypatch):
    grade = site.grader.grade

    def grade_and_edit(submission):
        report = grade(submission)
        if site.grader.factor == 1:
            site.grader.factor = 0.5
            (site.run.root / "source/distances/data.csv").write_text("edited")
        return report

    monkeypatch.setattr(site.grader, "grade", grade_and_edit)
    assert words(site.submit(PERFECT), "#score") == "5 / 10"
    assert "0 graded" in site.run("grade", "distances")


def test_the_site_moves_no_stored_score_until_staff_regrade(site):
    site.submit(PERFECT)
    site.grader.factor = 0.5
    (site.run.root / "source/distances/data.csv").write_text("edited")
    site.submit(PERFECT)
    site.submit(PERFECT + "# again")
    assert site.run.scores()["bob"] == 10
    assert "moved from 10 to 5" in site.run("grade", "distances")


def test_class_grade_clears_a_fault(site):
    site.grader.broken_on = {"bob"}
    assert "the grader broke" in words(site.submit(PERFECT), "#result")
    site.grader.broken_on = set()
    site.run("grade", "distances")
    assert words(site.page(), "#score") == "10 / 10"


def test_students_get_the_questions_and_points_that_were_released(site):
    site.run.edit_source(add_essay)
    site.run.edit_source(set_points("test_euclidean", 12))
    assert not site.page().select("#task-essay")
    site.run("release", "distances")
    assert "essay" in json.dumps(site.get(f"{PAGE}/stub.ipynb").json())
    page = site.submit(PERFECT)
    assert words(page, "#task-essay .badge") == "5 pt"
    assert (words(page, "#task-euclidean .badge"), words(page, "#score")) == ("12/12", "20 / 25")
    assert words(page, "#attempts .badge") == "20/25"


def test_only_what_is_in_the_exchange_is_shown(site):
    from nearbayes.adapters.nbgrader.commands import generate

    folder = ClassFolder(site.run.root)
    generate(folder, "knn", folder.gradebook_path, folder.root / "release")
    assert (site.get("/assignments/knn").status_code, site.get(PAGE).status_code) == (404, 200)
    shutil.rmtree(folder.root / "exchange/c/outbound/distances")  # as `nbgrader list --remove` does
    assert site.get(PAGE).status_code == 404
    site.run("release", "distances")
    assert site.get(PAGE).status_code == 200


def test_work_that_is_collected_but_not_graded_shows_no_old_score(site):
    site.run("release", "distances", "--counts", "last")
    assert "Full marks" in words(site.submit(PERFECT), "#result")
    site.run.hand_in("bob", earning(1), at=(datetime.now(UTC) + timedelta(hours=1)).isoformat())
    assert "10/10" not in words(site.page("/"), ".progress-row")
    assert "Full marks" not in words(site.page(), "#result")
    assert words(site.page(f"{PAGE}?wait=30"), "#score") == "1 / 10"


def test_a_limit_on_attempts_and_withheld_scores(site):
    site.run("release", "distances", "--attempts", 1, "--feedback", "none")
    page = site.submit(earning(2, 1.25))
    pages = page, site.page("/"), site.page("/assignments"), site.page(f"{PAGE}/attempts/1")
    assert not any("3.25" in each.text or "1.25/" in each.text for each in pages)
    assert "no attempts left" in site.submit(PERFECT).text
    site.run("return", "distances")
    assert words(site.page(), "#score") == "3.25 / 10"


def test_a_class_that_is_moved_while_served_gives_a_plain_error(site):
    root = site.run.root
    root.rename(root.with_name("moved"))
    response = site.get("/")
    assert (response.status_code, "may have been moved" in response.text) == (503, True)
    assert str(root) not in response.text
    assert not root.exists()


def test_a_wait_for_the_server_makes_no_work_late(site, monkeypatch):
    from nearbayes.web.request.context import RequestContext

    identify, clock = RequestContext.identify, [datetime.now(UTC)]

    def slowly(context):
        clock[0] += timedelta(days=2)
        identify(context)

    for module in ("context", "auth"):
        monkeypatch.setattr(f"nearbayes.web.request.{module}.now", lambda: clock[0])
    monkeypatch.setattr(RequestContext, "identify", slowly)
    assert words(site.submit(PERFECT), "#score") == "10 / 10"


def test_collected_work_that_an_earlier_server_left_is_graded(site):
    site.run.hand_in("bob", PERFECT, at=datetime.now(UTC).isoformat())
    with TestClient(ClassSite(site.run.root).app):
        eventually(lambda: site.run.scores() == {"bob": 10})
