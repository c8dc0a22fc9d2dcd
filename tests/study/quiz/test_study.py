from datetime import timedelta

import fsrs
import pytest
from quiz_samples import bank_of, ones

from nearbayes.report import Report, TaskResult
from nearbayes.store.history import REVIEW
from nearbayes.store.learner import now
from nearbayes.study.quiz.numbers import Unreadable
from nearbayes.study.quiz.schedule import Recall
from nearbayes.text import UserError

CARD = "cards: [{id: c, front: F, back: B}]\n"


def answer(study, bank, *replies):
    for reply in replies:
        quiz_pass = study.quiz_pass(bank)
        study.answer(study.library.ask(bank, quiz_pass.remaining[0]), reply, quiz_pass.round)


def review(study, reply):
    due = study.due()[0]
    study.answer(study.library.ask(due.bank, due.item), reply, REVIEW)


def left(study, bank):
    return "".join(question.id for question in study.quiz_pass(bank).remaining)


def due(study):
    return "".join(entry.item.id for entry in study.due())


def check(study, status, mistake=None):
    result = TaskResult("double", 2 if status == "passed" else 0.5, 2, status, mistake)
    study.store.record_check(Report("me", "sums", (result,)), f"{status} {mistake}")


def travel(study, **delta):
    later = study.clock() + timedelta(**delta)
    study.clock = lambda: later


def test_a_bank_resumes_and_then_starts_a_new_pass(study_of):
    study, bank = study_of(bank_of(*ones("a", "b", "c")))
    seen = []
    for reply in "10110":
        answer(study, bank, reply)
        seen.append(left(study, bank))
    assert seen == ["bc", "c", "abc", "bc", "c"]
    assert (study.bank_progress(bank).right, study.bank_progress(bank).answered) == (2, 3)


def test_a_pass_is_counted_apart_from_other_answers(study_of):
    study, bank = study_of(bank_of(*ones("a", "b")))
    answer(study, bank, "0", "1", "1")
    assert [study.bank_progress(bank, round).right for round in (1, 2, None)] == [1, 1, 2]


def test_editing_a_bank_loses_nothing(study_of):
    answer(*study_of(bank_of(*ones("a", "b", "c"))), "1", "0")
    study, bank = study_of(bank_of(*ones("n", "c", "a")))
    assert (left(study, bank), study.bank_progress(bank).right, due(study)) == ("nc", 1, "")
    study, bank = study_of(bank_of(*ones("c", "b", "a")))
    assert (left(study, bank), study.bank_progress(bank).answered, due(study)) == ("c", 2, "b")


def test_an_unreadable_or_repeated_reply_saves_nothing(study_of):
    study, bank = study_of(bank_of(*ones("a")))
    asked = study.library.ask(bank, bank.questions[0])
    with pytest.raises(Unreadable):
        study.answer(asked, "eh?", 1)
    assert study.store.answers() == []
    assert [study.answer(asked, reply, 1).correct for reply in "01"] == [False, False]
    assert len(study.store.answers()) == 1


def test_a_missed_question_is_due_at_once_and_then_at_growing_intervals(study_of):
    study, bank = study_of(bank_of(*ones("a", "b", "c")))
    answer(study, bank, "1", "0")
    waits = []
    for _ in range(5):
        assert due(study) == "b"
        review(study, "1")
        assert due(study) == ""
        waits.append(study.progress().next_due - study.clock())
        travel(study, seconds=waits[-1].total_seconds() + 1)
    assert waits == sorted(waits)
    assert waits[0] < timedelta(hours=1) < timedelta(days=2) < waits[-1]
    assert (left(study, bank), study.bank_progress(bank).right) == ("c", 2)


def test_cards_are_scheduled_as_fsrs_does(study_of):
    study, bank = study_of(bank_of(*ones("a"), rest=CARD))
    scheduler, card = fsrs.Scheduler(enable_fuzzing=False), fsrs.Card(0)
    for recall in (Recall.GOOD, Recall.EASY, Recall.AGAIN, Recall.HARD):
        travel(study, days=400)
        assert due(study) == "c"
        card, _ = scheduler.review_card(card, fsrs.Rating[recall.name.title()], study.clock())
        assert study.rate(bank, bank.cards[0], recall) == card.due
        assert due(study) == ""


@pytest.mark.parametrize("state", ["{}", "{broken"])
def test_a_damaged_schedule_is_reported_and_nothing_is_written(study_of, state):
    study, bank = study_of(bank_of(*ones("a")))
    answer(study, bank, "0")
    study.store.database.run("UPDATE reviews SET state = ?", state)
    with pytest.raises(UserError, match="is damaged"):
        review(study, "1")
    assert len(study.store.answers()) == 1


def test_a_clock_set_back_does_no_harm(study_of):
    study, bank = study_of(bank_of(*ones("a"), rest=CARD))
    study.rate(bank, bank.cards[0], Recall.EASY)
    travel(study, days=-30)
    assert study.rate(bank, bank.cards[0], Recall.GOOD) > study.clock()


def test_a_named_mistake_puts_its_question_into_review(study_of):
    a, b, z = ones("a", "b", "z")
    study, bank = study_of(
        bank_of(f"{a}, treats: [halves, adds]", f"{b}, treats: [double/adds]", z, rest=CARD)
    )
    answer(study, bank, "1", "1", "1")
    check(study, "failed", "unheard-of")
    assert due(study) == "c"
    check(study, "failed", "adds")
    check(study, "failed", "halves")
    check(study, "passed")
    assert due(study) == "bac"
    assert study.due()[0].reason.en == "From a mistake in your double"
    review(study, "1")
    assert due(study) == "ac"
    assert study.progress().next_due > now()
    check(study, "failed", "adds")
    assert due(study) == "abc"


def test_a_missed_question_from_a_file_is_reviewed_while_the_file_lasts(study_of, tmp_path):
    file = tmp_path / "mine.yaml"
    file.write_text(bank_of(*ones("x")))
    study, _ = study_of(bank_of(*ones("a")))
    answer(study, study.open_file(file), "0")
    study, bank = study_of(bank_of(*ones("a")))
    assert (due(study), left(study, bank)) == ("x", "a")
    assert study.find("b.file", "x")[0].file == str(file)
    file.unlink()
    assert due(study_of(bank_of(*ones("a")))[0]) == ""


def test_a_file_with_a_course_banks_id_keeps_its_own_answers(study_of, root, tmp_path):
    source = bank_of(*ones("a", "z"))
    (tmp_path / "mine.yaml").write_text(source)
    study, _ = study_of(source)
    answer(study, study.open_file(tmp_path / "mine.yaml"), "1")
    answer(study, study.open_file(root / "solutions/../quizzes/bank.yaml"), "0", "0")
    banks = study_of(source)[0].progress().banks
    assert [(b.id, b.right, b.answered) for b in banks] == [("b", 0, 2), ("b.file", 1, 1)]


def test_the_checklist_and_next_steps_follow_the_best_attempt(study_of):
    goal = "goals: [{text: G, tasks: [double], questions: [a]}]\n"
    study, bank = study_of(bank_of(*ones("a"), rest=goal + CARD))

    def state():
        progress = study.progress()
        steps = [step.kind for step in progress.steps]
        return progress.assignments[0].score, progress.goals[0].done, steps

    assert state() == (0, 0, ["task", "quiz", "review"])
    answer(study, bank, "0")
    check(study, "passed")
    assert state() == (2, 1, ["review"])
    review(study, "1")
    study.rate(bank, bank.cards[0], Recall.EASY)
    assert state() == (2, 2, [])
    check(study, "failed")
    assert state() == (2, 2, [])  # finished work stays
