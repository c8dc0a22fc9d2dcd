"""`nearbayes lab`, against the chapters' worked answers."""

import runpy
from importlib import import_module
from types import SimpleNamespace
from urllib.error import URLError

import pytest
from click.testing import CliRunner
from threadpoolctl import threadpool_limits

from nearbayes.cli.main import nearbayes
from nearbayes.course import Course

PETS = [("the cat purrs", "cats"), ("a dog barks", "dogs")] * 4


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, language="en", exit_code=0):
        result = CliRunner().invoke(nearbayes, ["--lang", language, "lab", *arguments])
        assert result.exit_code == exit_code, result.output
        return " ".join(result.output.split())

    return run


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
        f"win free {1 / 81:.4f} {1 / 27:.4f} 75.00%",
        "win free quantum 0.0123 0.0370 75.00% quantum 0.5000 0.5000 50.00%",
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


def test_mistaken_commands_are_explained(lab, tmp_path):
    wordless = write_csv(tmp_path / "signs.csv", [("?", "a"), ("!", "b")] * 2)
    assert "digits" in lab()
    assert "Choose one of: digits, spam, newsgroups" in lab("knn", exit_code=2)
    assert "its own data only" in lab("spam", wordless, exit_code=2)
    assert "not both" in lab("newsgroups", wordless, "--full", exit_code=2)
    assert "hold no words" in lab("newsgroups", wordless, exit_code=2)
    assert "Cannot read absent.csv" in lab("newsgroups", "absent.csv", exit_code=2)
    assert "--out" in lab("spam", "--out", wordless, exit_code=2)
