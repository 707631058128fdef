"""The course's pages. The API sets the questions and marks the answers."""

import secrets

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask_babel import gettext
from flask_babel import lazy_gettext as _l
from werkzeug.wrappers import Response

from client_app.api_client import current_api, current_catalogue
from client_app.game.catalogue import CLASSIC
from client_app.game.history import History, roles_for
from client_app.game.replies import Answer, ApiError, IllegalError, RefusedError
from client_app.game.saved import Attempt
from client_app.learn import flow
from client_app.learn.flow import TEST
from client_app.pages import advice, cookies, wording
from client_app.pages.board_view import BoardView
from client_app.pages.playout import played_out
from client_app.pages.wording import Headline

# Said once, beside each rule's example.
WHY = {
    "win": _l("Look for two of your marks in a line."),
    "block": _l("Look at their lines before every move."),
    "fork": _l("They can block only one of them."),
    "trap": _l("They must block on the dot. Then look for your fork."),
    "stop_fork": _l("With that square, they could win on either dot."),
    "force": _l("They could fork on either dot, so taking one is not enough."),
    "centre": _l("Use this rule when no earlier one fits."),
    "corner": _l("A corner is on three lines, and a side on only two."),
}

blueprint = Blueprint("learn", __name__, url_prefix="/learn", template_folder="templates")


@blueprint.before_request
def _check_the_topic() -> None:
    if not current_catalogue().topics:
        raise ApiError("down", "")
    if (request.view_args or {}).get("topic", TEST) not in _topics():
        abort(404)


def _topics() -> list[str]:
    return [*(topic.key for topic in current_catalogue().topics), TEST]


@blueprint.get("")
def course() -> str:
    saved = cookies.load()
    up_next = next((topic for topic in _topics() if topic not in saved.passed), TEST)
    return render_template("course.html", saved=saved, up_next=up_next)


@blueprint.get("/certificate")
def certificate() -> str:
    return render_template("certificate.html") if TEST in cookies.load().passed else course()


@blueprint.get("/<topic>")
def question(topic: str) -> str:
    saved = cookies.load()
    if topic == TEST and TEST in saved.passed and TEST not in saved.attempts:
        return certificate()
    attempt, asked = flow.current_question(saved, current_api().quiz, topic)
    board = _board(asked.moves)
    mark, rule = board.history.to_move, current_catalogue().rule(asked.principle)
    detail, message = gettext("Your move."), advice.question(asked.principle)
    if rule and asked.is_example:
        board.suggested, board.lines = asked.cells, asked.lines
        detail = gettext("Tap a dashed square.")
        message = f"{advice.rule(rule.key)} {WHY.get(rule.key, '')}"
    elif topic == TEST and attempt.answers:
        detail = gettext("Safe! Here is a new board.")
    return render_template(
        "question.html",
        topic=topic,
        attempt=attempt,
        number=len(attempt.answers) + 1,
        board=board,
        headline=Headline(mark, gettext("You are %(mark)s", mark=mark), detail),
        message=message,
    )


@blueprint.route("/<topic>/<int:cell>", methods=["GET", "POST"])
def answer(topic: str, cell: int) -> Response:
    saved, to_show = cookies.load(), None
    if request.method == "POST":
        cookies.require_cookies()
        try:
            token = request.form.get("question")
            to_show = flow.answer(saved, current_api().quiz, topic, cell, token)
        except RefusedError as refusal:
            cookies.leave_notice(str(refusal))
        else:
            cookies.save(saved)
    url = marked_url(topic, to_show) if to_show else url_for(".question", topic=topic)
    return redirect(url, 303)


@blueprint.post("/<topic>/again")
def again(topic: str) -> Response:
    saved = cookies.load()
    saved.attempts[topic] = Attempt(secrets.randbelow(1000))
    cookies.save(saved)
    return redirect(url_for(".question", topic=topic), 303)


@blueprint.app_template_global()
def marked_url(topic: str, attempt: Attempt, stones: int = 0) -> str:
    """Return the address of a verdict. It holds the answers, so it stays true later."""
    seed, answers = attempt.seed, attempt.answers
    return url_for("learn.marked", topic=topic, seed=seed, a=answers, line=stones or None)


@blueprint.get("/<topic>/marked")
def marked(topic: str) -> str | Response:
    seed, answers = request.args.get("seed", 0, type=int), request.args.getlist("a", type=int)
    try:
        quiz = current_api().quiz(topic, seed, answers)
    except IllegalError:
        quiz = None
    if not (quiz and (given := quiz.answer)):
        return redirect(url_for(".question", topic=topic))
    board = _board([*given.question.moves, given.move.index])
    stones = max(0, min(request.args.get("line", 0, type=int), len(given.steps)))
    roles, is_done = roles_for(given.move.mark), given.is_right and not quiz.question
    if stones:
        board, headline, said = played_out(board.history, given.steps, stones, roles)
    else:
        icon, title, said = _verdict(given, board, is_done)
        headline = Headline(icon, title, wording.last_move(board.history, roles))
        board.point_out(said)
    following = _topics()[min(_topics().index(topic) + is_done, len(_topics()) - 1)]
    return render_template(
        "marked.html",
        topic=topic,
        attempt=Attempt(seed, answers),
        number=len(answers),
        given=given,
        stones=stones,
        board=board,
        headline=headline,
        message=said.text,
        celebrates=is_done,
        following=following,
    )


def _verdict(given: Answer, board: BoardView, is_done: bool) -> tuple[str, str, advice.Advice]:
    move, asked = given.move, given.question
    if not given.is_right:
        said = advice.comment(board.variant, move)
        return "loss", gettext("Not that one"), said._replace(ply=len(asked.moves))
    said = advice.Advice(advice.rule(asked.principle), lines=asked.lines)
    if asked.principle == "force":
        said = said._replace(text=gettext("Now they must block on the dot, and that is no fork."))
    if move.index not in asked.cells:
        also = gettext("That is just as good, but the rule is easier to remember.")
        said = advice.Advice(f"{also} {advice.rule(asked.principle)}", asked.cells)
    return ("star", gettext("Lesson done!"), said) if is_done else ("win", gettext("Right!"), said)


def _board(moves: list[int]) -> BoardView:
    history = History(current_catalogue().variant(CLASSIC.key) or CLASSIC, "X", tuple(moves))
    return BoardView(history, current_api().state(history))
