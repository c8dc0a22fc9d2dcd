"""`class requests`, `class reply` and `class key`."""

import click

from nearbayes.cli.classroom.shared import account, opened
from nearbayes.cli.display import say
from nearbayes.cli.settings import Settings
from nearbayes.locale import tr
from nearbayes.text import UserError


@click.command()
@click.argument("assignment", required=False)
def requests(assignment: str | None) -> None:
    """List the regrade requests that wait for an answer."""
    with opened() as book:
        from nearbayes.classroom.regrade_requests import requests

        found = requests(book, assignment and book.release(assignment).name)
    for each in (waiting := [each for each in found if not each.answered]):
        say(f"{each.id}  {each.learner}  {each.assignment}  {each.task}  {each.score:g}")
        say(*(f"  {line}" for line in each.reason.splitlines()))
    say(tr("Regrade requests that wait: {count}.").format(count=len(waiting)))


@click.command()
@click.argument("number", type=int, metavar="N")
@click.argument("score", type=float, required=False)
@click.option("--comment", "-m", metavar="TEXT", default="", help="What the student reads.")
def reply(number: int, score: float | None, comment: str) -> None:
    """Answer regrade request N with a new SCORE for its task, a comment, or both."""
    with opened() as book:
        from nearbayes.classroom.regrade_requests import answer

        say(*answer(book, number, account(), score, comment))


@click.command()
@click.argument("quiz")
@click.argument("question", required=False)
@click.option("--accept", metavar="ANSWER", help="A second key: a choice or a number.")
@click.option("--strike", metavar="CHOICE", help="A choice whose tick does not matter.")
@click.option("--undo", is_flag=True, help="Let that answer count as the bank says.")
@click.pass_obj
def key(
    settings: Settings,
    quiz: str,
    question: str | None,
    accept: str | None,
    strike: str | None,
    undo: bool,
) -> None:
    """Show how each question of a graded quiz was answered, or accept another answer."""
    given = [each for each in (accept, strike) if each is not None]
    if (undo or given) and not (question and len(given) == 1 and given[0]):
        raise UserError(tr("Give the QUESTION, and the answer after --accept or --strike."))
    with opened(quiz) as book:
        from nearbayes.classroom import keys
        from nearbayes.classroom.marks import task_points
        from nearbayes.study.quiz.formulas import plain
        from nearbayes.study.quiz.library import Library

        if question:
            task_points(book.release(quiz), question)
        if question and given:
            answer = keys.answer_meant(book, quiz, question, given[0], is_struck=bool(strike))
            say(*keys.accept_answer(book, quiz, question, answer, account(), undo))
        tallies = keys.tallies(book, Library(book.folder.course), quiz)
    for tally in (each for each in tallies if question in (None, each.question.id)):
        say("", f"{tally.question.id}: {plain(tally.question.prompt[settings.language])}")
        say(tally.headline)
        for row in tally.rows():
            text, standing = plain(row.text[settings.language]), row.standing[settings.language]
            say(f"{row.count:>5}  {row.letter:1}  {text}  {standing}".rstrip())
