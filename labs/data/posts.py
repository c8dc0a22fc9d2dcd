"""Reads the posts for `nearbayes lab newsgroups DATA`, and downloads those for `--full`."""

from collections import Counter
from unicodedata import normalize

from nearbayes.files.text import decode
from nearbayes.labs.data import read_dataset
from nearbayes.text import COMMA, Text, UserError

MAX_TOPICS = 200
MAX_MEGABYTES = 200
LITTER = {"__macosx", "thumbs.db", "desktop.ini"}

UNUSABLE = Text("Cannot use {path}: {why}", "无法使用 {path}：{why}")
TOO_LARGE = Text("it holds more than {n} MB.", "其中的内容超过了 {n} MB。")
TOO_FEW = Text(
    "it needs texts on at least two topics (in a folder, one subfolder each), and has {n}.",
    "至少需要两个主题的文本（若是文件夹，则每个主题一个子文件夹），而现在有 {n} 个。",
)
TOO_MANY = Text(
    "it has {n} topics, and the limit is {limit}. Are the two columns swapped?",
    "其中有 {n} 个主题，上限是 {limit} 个。两列是不是写反了？",
)
ONLY_ONE = Text(
    "each topic needs a text to train on and one to test on, but there is only one for "
    "{topics}. Add texts, or correct the label.",
    "每个主题至少需要一条训练文本和一条测试文本，但 {topics} 只有一条。请补充文本或改正标签。",
)


def read(path):
    """Return the texts and topics of a table, or of a folder with one subfolder per topic."""
    texts, topics = _tidy(_files(path) if path.is_dir() else zip(*read_dataset(path), strict=True))
    if problem := _problem(Counter(topics)):
        raise UserError(UNUSABLE.format(path=path, why=problem))
    return texts, topics


def download():
    """Return 20 Newsgroups as it was posted. The lab itself strips the headers."""
    from sklearn.datasets import fetch_20newsgroups

    posts = fetch_20newsgroups(subset="all")
    return _tidy(zip(posts.data, [posts.target_names[n] for n in posts.target], strict=True))


def _tidy(rows):
    """Drop empty texts. Topics that differ only by case or letter width are one."""
    kept = [[normalize("NFKC", cell) for cell in row] for row in rows if row[0].strip()]
    spellings = {}
    topics = [spellings.setdefault(topic.casefold(), topic) for _, topic in kept]
    return [text for text, _ in kept], topics


def _files(folder):
    size = 0
    for path in sorted(folder.glob("*/**/*")):
        parts = path.relative_to(folder).parts
        if not path.is_file() or any(p.startswith(".") or p.lower() in LITTER for p in parts):
            continue
        size += path.stat().st_size
        if size > MAX_MEGABYTES * 2**20:
            raise UserError(UNUSABLE.format(path=folder, why=TOO_LARGE.format(n=MAX_MEGABYTES)))
        yield decode(path.read_bytes()), parts[0]


def _problem(sizes):
    if len(sizes) < 2:
        return TOO_FEW.format(n=len(sizes))
    if len(sizes) > MAX_TOPICS:
        return TOO_MANY.format(n=len(sizes), limit=MAX_TOPICS)
    if lonely := [repr(topic[:40]) for topic, size in sizes.items() if size == 1]:
        return ONLY_ONE.format(topics=COMMA.join(lonely[:5]))
    return None
