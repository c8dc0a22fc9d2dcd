"""What the checks of `tune_knn` and `tune_spam` share: their problems and their hunt for leaks.

A tuner's answer is coarse, and on most data a bug does not change it. The seeds below were searched
for so that each catalogued mistake, and many other slips, change it on at least one problem.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import count

import numpy as np
from leaks import (
    OTHER_TESTS,
    ROWS,
    TEXTS,
    Change,
    Trial,
    Watch,
    blame,
    but_middle,
    fits,
    preprocesses,
    watching_for_refits,
)
from margins import is_clear_knn, is_clear_spam
from mistakes.pipeline import catalogue, knn_problem, spam_problem
from texts import pick

from nearbayes.grading.checks import fail, fields, parts
from nearbayes.grading.compare import same
from nearbayes.grading.notation import show
from nearbayes.text import Text

_MATCHES = Text(
    "On all {count} data sets tried, you report just what this leak gives: on the first, "
    "{got} instead of {right}.",
    "在试过的 {count} 组数据上，你的结果都恰好是这种泄漏会得到的："
    "第一组得到 {got}，而正确的是 {right}。",
)
_SCORES_THE_TEST = Text(
    "Your score changes with the test labels. It should be the mean over the folds.",
    "你返回的得分会随测试标签变化。它应当是各折得分的平均值。",
)
_PREDICTIONS = Watch(lambda got: fields(got, "predictions")[0], Text("the predictions", "预测"))


@dataclass(frozen=True, eq=False)
class Tuner:
    task: str
    parameters: tuple[str, ...]
    choice: tuple[str, ...]  # the keys of the setting and its score
    is_clear: Callable
    sharp: list  # problems with ties, unequal folds and scattered rows
    leaky_folds: list  # problems on which every leak within the folds changes the score
    small: Callable  # makes a problem from a seed
    trial_seeds: tuple[int, ...]  # small problems on which every leak from the test part shows
    spoil: Callable  # turns a row into one that upsets any preprocessing that sees it
    rows: Text
    preprocessing_leak: str

    def chosen(self, got):
        return dict(zip(self.choice, fields(got, *self.choice), strict=True))

    @property
    def outcome(self):
        return Watch(self.chosen, Text("the setting and its score", "选出的参数和得分"))

    @property
    def setting(self):
        keys = self.choice[:-1]
        return Watch(lambda got: fields(got, *keys), Text("the chosen setting", "选出的参数"))


KNN = Tuner(
    "tune_knn",
    parameters=("X", "y", "train", "test", "folds", "ks"),
    choice=("k", "weights", "cv_accuracy"),
    is_clear=is_clear_knn,
    sharp=[
        knn_problem(2165, [1, 5, 3], (4, 5, 7), tests=12, labels=(10, 2, -1)),
        knn_problem(36, [3, 5], (6, 9), tests=12, labels=("pear", "fig"), whole=True, gap=1),
        knn_problem(72, [3, 5, 1], (3, 4, 6), tests=12, labels=(7, 3)),
    ],
    leaky_folds=[knn_problem(seed, [3], (6, 6, 6), tests=1) for seed in (16, 46, 192)],
    small=partial(knn_problem, ks=[3], sizes=(4, 6)),
    trial_seeds=(7, 27, 57),
    spoil=lambda row: row + np.array([1000, 0]),
    rows=ROWS,
    preprocessing_leak="scaler-leak",
)
SPAM = Tuner(
    "tune_spam",
    parameters=("texts", "labels", "train", "test", "folds", "alphas"),
    choice=("alpha", "cv_f1"),
    is_clear=is_clear_spam,
    sharp=[
        spam_problem(136, [3, 0.1, 0.5], (4, 5, 7), tests=12),
        spam_problem(485, [0.2, 6, 1.5], (4, 7), tests=12, gap=1),
        spam_problem(30, [0.5, 4, 0.05], (3, 4, 6), tests=12),
    ],
    leaky_folds=[spam_problem(seed, [0.1, 2], (6, 6, 6), tests=1) for seed in (96, 103, 24)],
    small=partial(spam_problem, alphas=[0.1, 3], sizes=(4, 6)),
    trial_seeds=(185, 247, 356),
    spoil=lambda text: " ".join([text, *(f"new{number}" for number in range(200))]),
    rows=TEXTS,
    preprocessing_leak="vocabulary-leak",
)
TUNERS = (KNN, SPAM)


@cache
def random_problem(tuner, seed):
    """It has the shapes of the trial's problem, so a cache that goes by shape gives itself away."""
    problems = map(tuner.small, count(np.random.default_rng(seed).integers(2**31)))
    return next(problem for problem in problems if tuner.is_clear(*problem))


@cache
def trial_problem(tuner, seed):
    return tuner.small(seed, in_order=True)


def forbid_test_leaks(examiner, tuner):
    trials = [_trial(examiner, tuner, trial_problem(tuner, seed)) for seed in tuner.trial_seeds]
    _forbid_label_leaks(examiner, tuner, trials)
    _forbid_row_leaks(tuner, trials[0])


def _trial(examiner, tuner, args):
    return Trial(examiner, tuner.task, args, len(args[2]), len(args[3]))


def _forbid_label_leaks(examiner, tuner, trials):
    """Right code pays for one repeat. The other trials only tell what kind of fault this is."""
    first = trials[0]
    if not any(first.movement(first.flip(1), watch) for watch in (tuner.outcome, _PREDICTIONS)):
        return
    for trial in trials:
        # With nothing to choose (one neighbour, or one alpha), only training can move a prediction.
        *args, grid = trial.args
        narrow = _trial(examiner, tuner, (*args, [1] if tuner is KNN else grid[:1]))
        narrow.forbid("trains-on-test", trial.flip(1), _PREDICTIONS)
    for trial in trials:
        trial.forbid("selects-on-test", trial.flip(1), tuner.setting)
        trial.forbid("trains-on-test", trial.flip(1), _PREDICTIONS)
    fail(_SCORES_THE_TEST)  # which is wrong, but nothing was learnt from it


def _forbid_row_leaks(tuner, trial):
    data, _, train, test, _, _ = trial.args
    others = Watch(lambda got: but_middle(parts(_PREDICTIONS.read(got), len(test))), OTHER_TESTS)
    spoilt = trial.edit(0, tuner.rows, tuner.spoil)
    trial.forbid(tuner.preprocessing_leak, spoilt, tuner.outcome)
    if tuner is KNN and trial.movement(spoilt, others):
        # Only a scaler that is fitted on the test rows alone undoes a shift of them all.
        shifted = Change(0, np.vstack([data[train], data[len(train) :] + 1000]), ROWS)
        if not trial.movement(shifted, _PREDICTIONS):
            trial.forbid("refits-on-test", spoilt, others)
    trial.forbid(tuner.preprocessing_leak, spoilt, others)


def forbid_fold_leaks(examiner, tuner, reference):
    """Every training row is fitted in some fold, so none can be changed to no effect. Instead,
    compare with what the known leaks give, on problems where all of them are wrong."""
    data, _, train, test, folds, _ = first = tuner.leaky_folds[0]
    with watching_for_refits(examiner, pick(data, test), pick(data, train[folds[0][1]])):
        answers = [tuner.chosen(examiner.call(tuner.task, first, {}))]
    right = tuner.chosen(getattr(reference, tuner.task)(*first))
    if same(answers[0], right):
        return
    answers += [tuner.chosen(examiner.call(tuner.task, p, {})) for p in tuner.leaky_folds[1:]]
    for mistake, leaky in _leaky_answers(tuner):
        if same(answers, leaky):
            evidence = _MATCHES.format(count=len(answers), got=show(leaky[0]), right=show(right))
            culprit = _early_fit(fits(examiner, tuner.task, first), len(train))
            raise blame(mistake, evidence, culprit and (culprit, len(folds[0][1])))


@cache
def _leaky_answers(tuner):
    return [
        (wrong.mistake.id, [tuner.chosen(wrong.function(*p)) for p in tuner.leaky_folds])
        for wrong in catalogue.implementations
        if wrong.task == tuner.task
        and wrong.mistake.id in ("fold-leak", "trains-on-test", "refits-on-test")
    ]


def _early_fit(traced, trained):
    """A preprocessor that is fitted on the whole training part before a search or a fold's fit."""
    for index, (fit, size) in enumerate(traced):
        before_folds = any(n < trained or "Search" in f.name for f, n in traced[index + 1 :])
        if preprocesses(fit) and size == trained and before_folds:
            return fit
    return None
