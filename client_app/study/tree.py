"""The search, drawn one step at a time. The address holds the position, the search and the step."""

from flask import Blueprint, render_template, request, url_for
from flask_babel import gettext, ngettext
from flask_babel import lazy_gettext as _l

from client_app.api_client import current_api, current_catalogue
from client_app.game.catalogue import CLASSIC
from client_app.game.history import OTHER, History
from client_app.game.replies import Branch, OpenCall, Trace
from client_app.pages import forms, wording

SEARCHES = {
    "minimax": _l("Minimax"),
    "alpha_beta": _l("Alpha-beta"),
    "table": _l("With a table"),
}
EXAMPLE = 0, 3, 1, 5, 7  # short: O tries a loss, finds a win, and then drops two worse moves
RESULTS = {1: _l("X wins"), 0: _l("a draw"), -1: _l("O wins")}
WORTH = {
    "exact": _l("Taking %(square)s scores %(score)s."),
    "at_least": _l("Taking %(square)s scores at least %(score)s."),
    "at_most": _l("Taking %(square)s scores at most %(score)s."),
}
SIGNS = {"exact": "", "at_least": "≥", "at_most": "≤"}

blueprint = Blueprint("tree", __name__, template_folder="templates")


@blueprint.app_template_global()
def tree_url(history: History, search: str | None = None, step: int | None = None) -> str:
    return url_for("tree.tree", **forms.position_fields(history), search=search, step=step)  # type: ignore[arg-type]


@blueprint.get("/tree")
def tree() -> str:
    history = History(current_catalogue().variant(CLASSIC.key) or CLASSIC, "X", EXAMPLE)
    if forms.names_a_position():
        history = forms.read_history()
    search = forms.read_option("search", SEARCHES, "alpha_beta")
    step = max(0, min(request.args.get("step", 0, type=int), 10**9))
    if not can_be_traced(history):
        raise forms.bad_address(gettext("The search is drawn only for Classic and Misère."))
    with forms.refuse_if_illegal(history):
        trace = current_api().trace(history, search, step)
    return render_template(
        "tree.html",
        history=history,
        search=search,
        searches=SEARCHES,
        trace=trace,
        story=" ".join(story(trace, search == "alpha_beta")),
        score=score,
        badge=badge,
    )


@blueprint.app_template_global()
def can_be_traced(history: History) -> bool:
    return history.variant.is_3x3 and history.variant.most_moves <= history.variant.size


def score(value: int | None, without_limit: str = "") -> str:
    """Write a score left to right, so that its sign stays in front in any language."""
    text = without_limit if value is None else f"{value:+}".replace("+0", "0")
    text = text.replace("-", "\N{MINUS SIGN}")
    return f"\N{LEFT-TO-RIGHT ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"


def badge(branch: Branch) -> str:
    return SIGNS[branch.bound] + score(branch.value) if branch.bound else ""


def story(trace: Trace, prunes: bool) -> list[str]:
    """Tell what the search does at this step."""
    *above, call = trace.path
    if call.node.state != "done":
        return _beginning(call, is_root=not above)
    if not above:
        said = gettext(
            "The search is over. The score is %(score)s: with best play, %(result)s.",
            score=score(trace.value),
            result=RESULTS[trace.value],
        )
        for branch in call.branches:
            if branch.bound == "exact" and branch.value == trace.value and branch.index is not None:
                name = wording.square(CLASSIC, branch.index)
                takes = gettext("So %(mark)s takes %(square)s.", mark=call.mover, square=name)
                return [said, takes]
        return [said]
    parent, node = above[-1], call.node
    assert node.index is not None
    parts = {"square": wording.square(CLASSIC, node.index), "score": score(node.value)}
    said = str(WORTH[node.bound or "exact"]) % parts
    if skipped := sum(branch.state == "skipped" for branch in parent.branches):
        return [said, *_cut_off(parent, skipped)]
    so_far = gettext(
        "The best for %(mark)s so far is %(score)s.", mark=parent.mover, score=score(parent.best)
    )
    if prunes and parent.mover == "X" and parent.alpha == node.value:
        return [said, so_far, gettext("Alpha is %(score)s.", score=score(parent.alpha))]
    if prunes and parent.mover == "O" and parent.beta == node.value:
        return [said, so_far, gettext("Beta is %(score)s.", score=score(parent.beta))]
    return [said, so_far]


def _beginning(call: OpenCall, is_root: bool) -> list[str]:
    if is_root or call.node.index is None:
        said = gettext("A win for X scores +1, a draw 0, and a win for O \N{MINUS SIGN}1.")
    else:
        square = wording.square(CLASSIC, call.node.index)
        said = gettext("%(mark)s tries %(square)s.", mark=OTHER[call.mover], square=square)
    if call.is_from_table:
        return [said, gettext("This board was met before, so its score is in the table.")]
    if not call.branches:
        return [said, gettext("The game is over, so this board can be scored.")]
    if call.mover == "X":
        return [said, gettext("X is to move, and wants the highest score.")]
    return [said, gettext("O is to move, and wants the lowest score.")]


def _cut_off(call: OpenCall, skipped: int) -> list[str]:
    window = {"alpha": score(call.alpha), "beta": score(call.beta)}
    if call.mover == "X":
        why = gettext(
            "Cut-off! X can get %(alpha)s here (alpha), but higher up O can already "
            "keep the score down to %(beta)s (beta).",
            **window,
        )
    else:
        why = gettext(
            "Cut-off! O can keep the score down to %(beta)s here (beta), but higher up X "
            "can already get %(alpha)s (alpha).",
            **window,
        )
    so = ngettext(
        "Alpha has reached beta, so %(num)d move is skipped.",
        "Alpha has reached beta, so %(num)d moves are skipped.",
        skipped,
    )
    return [why, so]
