"""`nearbayes lab`, against the chapters' worked answers."""

import re
import runpy
from fractions import Fraction
from importlib import import_module
from types import SimpleNamespace
from urllib.error import URLError

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from in_process import run
from threadpoolctl import threadpool_limits

from nearbayes.course import Course

PETS = [("the cat purrs", "cats"), ("a dog barks", "dogs")] * 4


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def lab(*arguments, language="en", exit_code=0):
        result = run("--lang", language, "lab", *arguments)
        assert result.exit_code == exit_code, result.output
        return " ".join(result.output.split())

    return lab


def write_csv(path, rows):
    path.write_text("".join(f"{a},{b}\n" for a, b in [("text", "target"), *rows]), encoding="utf-8")
    return str(path)


def pictures(folder):
    return sorted(p.name for p in folder.glob("*.png") if p.read_bytes().startswith(b"\x89PNG"))


def test_digits(lab, tmp_path):
    import_module("sklearn.neighbors")
    with threadpool_limits(1):  # OpenMP's threads spin for long on a busy machine
        output = lab("digits")
    assert "inside each fold 5 uniform 97.49% 96.39%" in output
    assert "before the folds 5 distance 97.63% 96.67%" in output
    assert "Unscaled 1 uniform 99.02% 98.61%" in output
    assert "precision recall F1" in output
    cells = output.partition("true digits)")[2].partition("Saved")[0].split()[-110:]
    matrix = [list(map(int, cells[row * 11 + 1 : row * 11 + 11])) for row in range(10)]
    assert (sum(map(sum, matrix)), sum(matrix[n][n] for n in range(10))) == (360, 347)
    assert pictures(tmp_path) == ["digits-confusion.png"]


def test_spam(lab, tmp_path):
    output = lab("spam", "--out", "a/b")
    for answer in (
        "V = 5",
        "win 1/9 3/9",
        "free 2/9 2/9",
        f"win free {1 / 81:.6f} {1 / 27:.6f} 75.00%",
        "win free quantum 0.012346 0.037037 75.00% quantum 0.500000 0.500000 50.00%",
        "V = 42",
        "discount today 90.39%",
        "next week 3.77%",
        "0.5 1.00",
        "Best alpha 0.5, test F1 1.00",
    ):
        assert answer in output
    assert pictures(tmp_path / "a/b") == ["spam-evidence.png"]


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
def test_a_script_runs_with_plain_python(capsys):
    import matplotlib

    matplotlib.use("agg")
    runpy.run_path(str(Course().root / "labs/spam.py"), run_name="__main__")
    matplotlib.pyplot.close("all")
    assert "90.39%" in capsys.readouterr().out


def test_the_built_in_posts_are_called_synthetic(lab, tmp_path):
    output = lab("newsgroups")
    assert "synthetic" in output
    assert "Accuracy 79.17%" in output
    assert "goalie" in output
    assert pictures(tmp_path) == ["newsgroups-calibration.png", "newsgroups-confusion.png"]


def test_chinese_is_split_into_words(lab):
    output = lab("newsgroups", language="zh")
    assert "合成数据" in output
    assert "探测器, 发射, 火箭, 航天员" in output


def test_own_data_whose_topics_look_like_markup(lab, tmp_path):
    rows = [(text, f"[/{topic}]$^$\x1b[2J") for text, topic in PETS[:4]]
    output = lab("newsgroups", write_csv(tmp_path / "pets.csv", rows))
    assert "Accuracy 100.00%" in output
    assert "[/cats]$^$" in output
    assert "synthetic" not in output


def test_full_uses_scikit_learns_download(lab, monkeypatch):
    texts = [text for text, _ in PETS]
    posts = SimpleNamespace(data=[*texts, ""], target=[0, 1] * 4 + [0], target_names=["c", "d"])
    monkeypatch.setattr("sklearn.datasets.fetch_20newsgroups", lambda **_: posts)
    assert "6 training and 2 test texts" in lab("newsgroups", "--full")

    def offline(**_):
        raise URLError("no route")

    monkeypatch.setattr("sklearn.datasets.fetch_20newsgroups", offline)
    assert "The download failed" in lab("newsgroups", "--full", exit_code=2)


def test_dimensions_survives_a_hand_check_and_does_not_leak(lab, tmp_path, monkeypatch):
    from sklearn.decomposition import PCA

    sizes, fit = [], PCA._fit
    monkeypatch.setattr(PCA, "_fit", lambda self, X: sizes.append(len(X)) or fit(self, X))
    with threadpool_limits(1):
        output = lab("dimensions")
    rows = re.findall(r"(\d+\.\d{6}) (\d+\.\d{6}) (\d+\.\d\d) ", output)
    distances = [tuple(map(Fraction, row)) for row in rows]
    assert len(distances) == 8
    for near, far, contrast in distances:
        assert abs((far - near) / near - contrast) <= Fraction(1, 200)
    assert distances[0][2] == Fraction("63.06")
    assert distances[0][2] > 50 > 0.2 > distances[-1][2]
    shares = [tuple(map(Fraction, row)) for row in re.findall(r"(\d+/\d+) ([\d.]+)%", output)]
    assert len(shares) == 10
    assert all(abs(100 * share - percent) <= Fraction(1, 200) for share, percent in shares)
    assert shares[0][1] < 2 < 95 < shares[7][1]
    assert "All pixels 64 355/360" in output
    assert "After PCA 20 353/360" in output
    assert pictures(tmp_path) == [f"dimensions-{n}.png" for n in ("contrast", "kdtree", "pca")]
    # PCA never sees a test image or a validation fold.
    assert set(sizes[:-1]) == {1149, 1150}  # four fifths of the 1,437 training images
    assert sizes[-1] == 1437


def post(group, number):
    """A synthetic post whose own words say nothing about its group."""
    return (
        f"Path: news!relay\nFrom: writer{number}@example.org\nNewsgroups: {group}\n"
        f"Subject: a question\n\tthat goes on\nArticle-I.D.: x.{number}\n\n"
        f"In article <1@{group}> somebody writes:\n> all about {group}\n\n"
        f"plain words here\nand more of them\n\n--\na fan of {group}\n"
    )


def test_headers_are_stripped_and_the_leak_is_shown(lab, tmp_path):
    for group in ("comp.sys", "misc.forsale"):
        (folder := tmp_path / "posts" / group).mkdir(parents=True)
        for number in range(8):
            (folder / str(number)).write_text(post(group, number), newline="\r\n" * (number % 2))
    output = lab("newsgroups", "posts")
    assert "7 words. Accuracy 50.00%" in output
    assert "the same split scores 100.00%" in output


@pytest.fixture(scope="module")
def own_words():
    source = (Course().root / "labs/newsgroups.py").read_text(encoding="utf-8")
    exec(source.partition("\nall_posts, ")[0], names := {})
    return names["own_words"]


BODY_LINES = ["words", "", "--", " ---- ", "> quoted", "| piped", "Ann wrote:", "Note: this"]


@settings(derandomize=True, max_examples=150)
@given(st.lists(st.sampled_from(BODY_LINES), max_size=7))
def test_a_post_is_stripped_as_scikit_learn_does(own_words, lines):
    from sklearn.datasets import _twenty_newsgroups as peer

    text = "From: a@example.org\nSubject: s\n\n" + "\n".join(lines)
    body = peer.strip_newsgroup_footer(peer.strip_newsgroup_header(text))
    assert own_words(text).split() == peer.strip_newsgroup_quoting(body).split()


@pytest.mark.parametrize(
    "text",
    [
        "First paragraph.\n\nSecond paragraph.\n\nThe last one.",
        "Note: the coach said: well played.\nScore: 2-1\n\nMore.",
        "Subject: win cash now\n\nClaim it today.",
        "| a | b |\n---\n> 5 goals\n火箭发射",
    ],
)
def test_a_text_that_is_no_post_is_left_whole(own_words, text):
    assert own_words(text) == text


def test_a_reply_without_a_header_loses_its_quote_and_signature(own_words):
    assert own_words("Ann writes:\n> orbit\n> moon\nI agree.\n-- \nBo") == "I agree."


def test_mistaken_commands_are_explained(lab, tmp_path):
    wordless = write_csv(tmp_path / "signs.csv", [("?", "a"), ("!", "b")] * 2)
    assert "digits" in lab()
    assert "Choose one of: digits, spam, newsgroups, dimensions" in lab("knn", exit_code=2)
    assert "its own data only" in lab("spam", wordless, exit_code=2)
    assert "not both" in lab("newsgroups", wordless, "--full", exit_code=2)
    assert "hold no words" in lab("newsgroups", wordless, exit_code=2)
    assert "Cannot read absent.csv" in lab("newsgroups", "absent.csv", exit_code=2)
    assert "--out" in lab("spam", "--out", wordless, exit_code=2)
