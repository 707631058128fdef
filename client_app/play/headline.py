"""What stands above the board of a solo game."""

from client_app.pages.wording import Headline, last_move
from client_app.play.saved import Game


def game_headline(game: Game) -> Headline:
    history, two_player = game.history, game.choices.two_player
    if len(game.moves) > game.preset_moves:
        detail = last_move(history, game.names, made_a_line=bool(game.winning_line))
    else:
        detail = "The board is set up." if game.moves else "Pick a square."
    if game.outage:
        return Headline("paused", "Game paused", detail if game.moves else "The AI goes first.")
    if game.winner == "tie":
        return Headline("draw", "It's a draw", detail)
    if game.winner is None:
        title = f"{history.to_move}'s turn" if two_player else "Your turn"
        return Headline(history.to_move, title, detail)
    if game.is_human(game.winner):
        return Headline("win", f"{game.winner} wins!" if two_player else "You win!", detail)
    return Headline("loss", "The AI wins", detail)
