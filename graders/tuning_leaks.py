"""Finds the leaks of `tune_knn` and `tune_spam`, also where something else is wrong too."""

from contextlib import suppress
from functools import cache

import numpy as np
from leaks import (
    IN_TEST,
    LABELS,
    OTHER_TESTS,
    ROWS,
    UNUSED,
    Change,
    Trial,
    Watch,
    blame,
    but_middle,
    describe,
    fits,
    in_order,
    preprocesses,
    watching_for_refits,
)
from mistakes.pipeline import catalogue
from texts import pick
from tuning import KNN

from nearbayes.grading.checks import Leak, Raised, fail, fields, parts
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
_FITTED_ONCE = Text(
    "Your call of {name} sees the whole training part, and is not repeated in the folds.",
    "你调用的 {name} 见到了整个训练部分，而且没有在各折里重新拟合。",
)
_IN_NO_FOLD = Text("{rows} that no fold uses", "任何一折都用不到的{rows}")


def forbid_leaks(examiner, tuner, rng):
    """Raise the first leak that is found. Dependence on the test part outranks one in the folds."""
    trials = [_trial(examiner, tuner, tuner.disguised(rng, problem)) for problem in tuner.trials]
    first = trials[0]
    if first.withstands([first.flip(1), _spoilt(tuner, first)], tuner.search):
        return
    leaky_folds = [tuner.disguised(rng, problem) for problem in tuner.leaky_folds]
    data, _, train, test, folds, _ = leaky_folds[0]
    with watching_for_refits(examiner, pick(data, test), pick(data, train[folds[0][1]])):
        examiner.call(tuner.task, leaky_folds[0], {})
    scores_the_test = _forbid_label_leaks(examiner, tuner, trials)
    for trial in trials:
        _forbid_row_leaks(tuner, trial, _setting(tuner) if scores_the_test else _outcome(tuner))
    if scores_the_test:
        fail(_SCORES_THE_TEST)  # which is wrong, but nothing was learnt from it
    _forbid_known_fold_leaks(examiner, tuner, leaky_folds)
    with suppress(Raised):
        _forbid_early_preprocessing(examiner, tuner, trials)


def forbid_a_choice_by_test_labels(examiner, tuner, problem, predictions):
    """Let the test labels agree with these predictions, and see whether the setting moves.

    This finds a test score that only breaks ties, or that is mixed with the folds' score.
    """
    data, y, train, test, folds, grid = problem
    rows, watch = np.append(train, test), _setting(tuner)
    data = data[rows] if tuner is KNN else pick(data, rows)
    args = data, y[rows], *in_order(len(train), len(test)), folds, grid
    agreeing = Change(1, np.append(y[train], predictions), LABELS)
    with suppress(Raised):
        if moved := _trial(examiner, tuner, args).movement(agreeing, watch):
            raise Leak("selects-on-test", describe(IN_TEST.format(what=LABELS), watch, moved))


def _given(got, keys):
    """What the result has of these keys. One that is missing must not hide a leak."""
    return {key: got[key] for key in keys if key in got} if isinstance(got, dict) else {}


def _setting(tuner):
    return Watch(
        lambda got: _given(got, tuner.choice[:-1]), Text("the chosen setting", "选出的参数")
    )


def _outcome(tuner):
    what = Text("the setting and its score", "选出的参数和得分")
    return Watch(lambda got: _given(got, tuner.choice), what)


def _trial(examiner, tuner, args):
    return Trial(examiner, tuner.task, args, len(args[2]), len(args[3]))


def _spoilt(tuner, trial):
    return trial.edit(0, tuner.rows, tuner.spoil)


def _forbid_label_leaks(examiner, tuner, trials):
    """Returns whether the test labels move the score, although nothing is learnt from them."""
    watches = _outcome(tuner), _PREDICTIONS
    if not any(trial.movement(trial.flip(1), watch) for trial in trials for watch in watches):
        return False
    for trial in trials:
        # With nothing to choose (one neighbour, or one alpha), only training can move a prediction.
        *args, grid = trial.args
        narrow = _trial(examiner, tuner, (*args, [1] if tuner is KNN else grid[:1]))
        with suppress(Raised):
            narrow.forbid("trains-on-test", trial.flip(1), _PREDICTIONS)
    for trial in trials:
        trial.forbid("selects-on-test", trial.flip(1), _setting(tuner))
        trial.forbid("trains-on-test", trial.flip(1), _PREDICTIONS)
    return True


def _forbid_row_leaks(tuner, trial, outcome):
    data, _, train, test, _, _ = trial.args
    others = Watch(lambda got: but_middle(parts(_PREDICTIONS.read(got), len(test))), OTHER_TESTS)
    spoilt = _spoilt(tuner, trial)
    trial.forbid(tuner.preprocessing_leak, spoilt, outcome)
    if tuner is KNN and trial.movement(spoilt, others):
        # Only a scaler that is fitted on the test rows alone undoes a shift of them all.
        shifted = Change(0, np.vstack([data[train], data[len(train) :] + 1000]), ROWS)
        if not trial.movement(shifted, _PREDICTIONS):
            trial.forbid("refits-on-test", spoilt, others)
    trial.forbid(tuner.preprocessing_leak, spoilt, others)


def _forbid_known_fold_leaks(examiner, tuner, problems):
    """Compare with what the known leaks give, on problems where all of them are wrong."""
    _, _, train, _, folds, _ = first = problems[0]
    right = _given(tuner.search(*first), tuner.choice)
    answers = [_given(examiner.call(tuner.task, p, {}), tuner.choice) for p in problems]
    for mistake, leaky in _leaky_answers(tuner):
        if same(answers, leaky) and not same(leaky[0], right):
            evidence = _MATCHES.format(count=len(answers), got=show(leaky[0]), right=show(right))
            culprit = _early_fit(fits(examiner, tuner.task, first), len(train))
            raise blame(mistake, evidence, culprit and (culprit, len(folds[0][1])))


@cache
def _leaky_answers(tuner):
    return [
        (wrong.mistake.id, [_given(wrong.function(*p), tuner.choice) for p in tuner.leaky_folds])
        for wrong in catalogue.implementations
        if wrong.task == tuner.task
        and wrong.mistake.id in ("fold-leak", "trains-on-test", "refits-on-test")
    ]


def _forbid_early_preprocessing(examiner, tuner, trials):
    """Add the test rows to the training part, but to no fold, and see whether they move the score.

    If only their values do, preprocessing is fitted before the folds. If their labels do too, the
    code makes folds of its own, and only its library calls can show the leak.
    """
    outcome, widened = _outcome(tuner), []
    for trial in trials:
        data, y, train, test, folds, grid = trial.args
        args = data, y, np.append(train, test), np.arange(len(y))[-UNUSED:], folds, grid
        wide = Trial(examiner, tuner.task, args, len(train), len(test))
        if wide.movement(wide.flip(1), outcome):
            _forbid_a_traced_early_fit(examiner, tuner, trial.args)
            return
        widened.append(wide)
    for wide in widened:
        if moved := wide.movement(_spoilt(tuner, wide), outcome):
            evidence = describe(_IN_NO_FOLD.format(rows=tuner.rows), outcome, moved)
            _, _, train, _, folds, _ = wide.args
            culprit = _early_fit(fits(examiner, tuner.task, wide.args), len(train))
            raise blame("fold-leak", evidence, culprit and (culprit, len(train) - len(folds[0][0])))


def _forbid_a_traced_early_fit(examiner, tuner, problem):
    data, _, train, *_ = problem
    traced = fits(examiner, tuner.task, problem)
    in_folds = [(fit, size) for fit, size in traced if size < len(train) or "Search" in fit.name]
    # A search or a pipeline that is given the rows as they came may well preprocess them itself.
    repeated = any(
        preprocesses(fit) or any(same(fit.argument[0], row) for row in data)
        for fit, size in in_folds
        if size
    )
    if (culprit := _early_fit(traced, len(train))) and not repeated:
        raise Leak("fold-leak", _FITTED_ONCE.format(name=culprit.name), culprit.line)


def _early_fit(traced, trained):
    """A preprocessor that is fitted on the whole training part before a search or a fold's fit."""
    for index, (fit, size) in enumerate(traced):
        before_folds = any(n < trained or "Search" in f.name for f, n in traced[index + 1 :])
        if preprocesses(fit) and size == trained and before_folds:
            return fit
    return None
