"""What each action does to what is saved. Nothing here knows Flask, forms or pages."""

from msgspec.structs import replace

from client_app.game.catalogue import CLASSIC, Catalogue, Picture, Variant
from client_app.game.history import OTHER, History, Mark
from client_app.game.replies import ApiError, IllegalError, Referee, RefusedError, State
from client_app.game.saved import Choices, Game, Outage, Saved


def first_game(saved: Saved, catalogue: Catalogue) -> Game:
    """Make the game that the home page shows to a newcomer. Its first move stores it."""
    choices = saved.choices or Choices(difficulty=catalogue.levels[0].key)
    variant = catalogue.variant(choices.board) or CLASSIC
    game = Game(choices=replace(choices, board=variant.key), first=choices.mark)
    game.store_picture(variant.start, variant)
    return game


def start(saved: Saved, referee: Referee, choices: Choices, variant: Variant) -> None:
    saved.choices = choices
    if saved.game and saved.game.choices == choices:
        saved.game.restarted = True
    _begin(saved, referee, Game(choices=choices, first=choices.opener), variant, variant.start)


def play_from(
    saved: Saved, referee: Referee, played: History, ply: int, mark: Mark, level: str
) -> None:
    """Practise from before `ply`. Any later moves are kept, for advice on the first of them."""
    history, later = played._replace(moves=played.moves[:ply]), played.moves[ply:]
    if later:
        referee.state(played)  # refuses moves that are not legal
    # Asked first, so that the game in progress gives way only to one that can be played.
    if (state := referee.state(history)).winner:
        raise RefusedError("nothing_to_play")
    choices = replace(
        saved.choices or Choices(),
        board=history.variant.key,
        mark=mark,
        difficulty=level,
        two_player=False,
    )
    moves = list(history.moves)
    game = Game(
        choices=choices, first=history.first, moves=moves, preset_moves=len(moves), practice=True
    )
    game.retried = later if mark == history.to_move else ()
    _begin(saved, referee, game, history.variant, state)


def rematch(saved: Saved, referee: Referee, previous: Game) -> None:
    game = Game(choices=previous.choices, first=OTHER[previous.first])
    variant = previous.variant(referee.catalogue())
    _begin(saved, referee, game, variant, variant.start)


def move(saved: Saved, referee: Referee, game: Game, cell: int) -> None:
    if not game.awaits_player:
        raise RefusedError("over" if game.winner else "waiting")
    game.play(cell, referee.catalogue())  # it is kept even if the API is down
    game.retried = ()
    _consult(saved, referee, game)


def ask_again(saved: Saved, referee: Referee, game: Game) -> None:
    if game.outage:
        _consult(saved, referee, game)


def rewind(saved: Saved, referee: Referee, game: Game, ply: int | None) -> None:
    if ply is None or not game.can_rewind(ply):
        raise RefusedError("no_undo")
    game.rewind(ply)
    if not game.is_pictured:
        _consult(saved, referee, game)


def retry(saved: Saved, referee: Referee, game: Game, ply: int) -> None:
    taken_back = game.moves[ply:] if game.winner else []
    rewind(saved, referee, game, ply)
    game.retried = tuple(taken_back)


def put_aside(saved: Saved) -> None:
    game, saved.game = saved.game, None
    if game and game.is_worth_keeping:
        saved.kept.insert(0, game)


def bring_back(saved: Saved, game: Game | None) -> None:
    if not game:
        raise RefusedError("nothing_aside")
    if game is not saved.game:
        saved.kept.remove(game)
        put_aside(saved)
        saved.game, game.restarted = game, False


def remove(saved: Saved, game_id: str) -> None:
    saved.kept = [game for game in saved.kept if game.id != game_id]
    if saved.game and saved.game.id == game_id:
        saved.game = None


def clear_score(saved: Saved, key: str) -> None:
    if key in saved.scores:
        saved.cleared_scores[key] = saved.scores.pop(key)


def bring_back_score(saved: Saved, key: str) -> None:
    if key not in saved.cleared_scores:
        raise RefusedError("nothing_aside")
    saved.scores[key] = saved.cleared_scores.pop(key)


def _begin(saved: Saved, referee: Referee, game: Game, variant: Variant, start: Picture) -> None:
    put_aside(saved)
    saved.game = game
    game.store_picture(start, variant)
    if not game.is_human(game.mark_at(len(game.moves))):
        _consult(saved, referee, game)


def _consult(saved: Saved, referee: Referee, game: Game) -> None:
    """Ask the API whether the game has ended and, on the AI's turn, for its move."""
    try:
        game.store_picture(_ask(referee, game), game.variant(referee.catalogue()))
    except ApiError as error:
        game.outage = Outage(error.cause, error.reference)
    else:
        game.outage = None
        saved.record_result(game)


def _ask(referee: Referee, game: Game) -> State:
    history = game.history(referee.catalogue())
    try:
        if game.is_human(history.to_move):
            return referee.state(history)
        # Seeded by the game, so both halves of a double click get the same reply.
        reply = referee.reply(history, game.choices.difficulty, seed=int(game.id, 16))
        if reply.ai_move_index is not None:
            game.moves.append(reply.ai_move_index)
        return reply
    except IllegalError:
        if not game.moves:
            raise
    # A format 1 cookie can hold set-up moves that came after the end. They are taken back.
    game.rewind(len(game.moves) - 1)
    game.preset_moves = min(game.preset_moves, len(game.moves))
    return _ask(referee, game)
