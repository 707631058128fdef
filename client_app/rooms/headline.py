"""What stands above a room's board, for a player or for somebody who watches."""

from client_app.api.history import OTHER, Mark, Names, names_for
from client_app.pages.wording import FRIEND, Headline, as_sentence, last_move
from client_app.rooms.room import Room


def room_names(you: Mark | None) -> Names:
    return names_for(you, FRIEND)


def room_headline(room: Room, you: Mark | None) -> Headline:
    names, history = room_names(you), room.history
    if room.resigned and room.winner:
        detail = as_sentence(f"{names[OTHER[room.winner]]} gave up.")
    elif room.just_took_back:
        detail = "You both agreed to go back." if you else "They both agreed to go back."
    elif room.moves:
        detail = last_move(history, names, made_a_line=bool(room.winning_line))
    else:
        detail = as_sentence(f"{names[room.first]} {'go' if room.first == you else 'goes'} first.")
    if room.winner == "tie":
        return Headline("draw", "It's a draw", detail)
    if room.winner:
        title = "You win!" if room.winner == you else as_sentence(f"{names[room.winner]} wins")
        return Headline("loss" if you == OTHER[room.winner] else "win", title, detail)
    mover = history.to_move
    return Headline(
        mover, "Your turn" if mover == you else as_sentence(f"{names[mover]}'s turn"), detail
    )
