"""Finds out whether `text_probabilities` takes words of the test texts into its vocabulary."""

from nearbayes.grading.checks import Leak
from nearbayes.grading.compare import same
from nearbayes.grading.notation import show
from nearbayes.text import Text

_OTHER_TEXT = Text(
    "Changing only another test text, from {old} to {new}, moved the result for {text} from "
    "{before} to {after}.",
    "只是把另一条测试文本从 {old} 改成 {new}，{text} 的结果就从 {before} 变成了 {after}。",
)
_OWN_TEXT = Text(
    "No training text has slate, stale or steal, yet {text} gives {before} and {other} gives "
    "{after}: each new word of a test text enlarges your vocabulary.",
    "训练文本中并没有 slate、stale 和 steal，但 {text} 得到 {before}，{other} 却得到 {after}："
    "测试文本里的每个新词都扩大了你的词表。",
)

# A test text, and what can be added to one: its own word, a word of the training texts, or unknown
# words. Those are anagrams that sort side by side, so that code which misreads tokens, say as
# letters or by their place in the sorted vocabulary, still treats them alike.
WATCHED, TESTED, TRAINED = "deal free deal", " deal deal deal", " win win win"
REPEATED, DISTINCT = " slate slate slate", " slate stale steal"


def forbid_vocabulary_leaks(answer, right):
    """`answer` and `right` give the student's and the right probabilities of some test texts."""
    texts = f"{WATCHED} zebra", "win zone"  # every leak gets these wrong
    if same(answer(*texts), right(*texts)):
        return
    _forbid_a_shared_vocabulary(answer)
    if same(answer(WATCHED), right(WATCHED)):
        _forbid_a_vocabulary_per_text(answer)


def _forbid_a_shared_vocabulary(answer):
    """Watch a text, before and after another one that gains words.

    Bugs that merely couple the rows move it too. But they move it whichever words are gained,
    where a leak needs words that are new to the test texts.
    """
    gains = "", "", TESTED, TRAINED, REPEATED, DISTINCT
    # The one-word text keeps the watched one from being every column's maximum.
    results = [answer(WATCHED, "meeting" + gain, WATCHED, "deal") for gain in gains]
    if not same(results[0], results[1], atol=1e-12, rtol=0):
        return
    for row in 0, 2:
        watched = {gain: result[row] for gain, result in zip(gains, results, strict=True)}
        coupled = not same(watched[""], watched[TESTED])
        for old, new in [(REPEATED, DISTINCT)] if coupled else [("", DISTINCT), ("", TRAINED)]:
            if not same(watched[old], watched[new]):
                other = {"old": "meeting" + old, "new": "meeting" + new}
                raise _leak(
                    _OTHER_TEXT, text=WATCHED, before=watched[old], after=watched[new], **other
                )


def _forbid_a_vocabulary_per_text(answer):
    """In a model that is otherwise right, how many different unknown words a text has matters."""
    text, other = WATCHED + REPEATED, WATCHED + DISTINCT
    (before,), (after,) = answer(text), answer(other)
    if not same(before, after) and same(answer(text)[0], before, atol=1e-12, rtol=0):
        raise _leak(_OWN_TEXT, text=text, other=other, before=before, after=after)


def _leak(evidence, **values):
    return Leak("vocabulary-leak", evidence.format(**{k: show(v) for k, v in values.items()}))
