"""Simulated pupils, and what each rule of thumb means. They use the oracle alone."""

from functools import cache

from shared_tests import oracle
from shared_tests.oracle import OTHER, empty_cells, with_mark

CORNERS = (0, 2, 6, 8)
TURNS = [tuple(range(9))]
for _ in range(3):
    TURNS.append(tuple(TURNS[-1][cell] for cell in (6, 3, 0, 7, 4, 1, 8, 5, 2)))
SYMMETRIES = TURNS + [tuple(turn[cell] for cell in (2, 1, 0, 5, 4, 3, 8, 7, 6)) for turn in TURNS]
finishing = cache(oracle.finishing_cells)


@cache
def forks(text, mark):
    return [c for c in empty_cells(text) if len(finishing(with_mark(text, c, mark), mark)) > 1]


def harmless_threats(text, mark):
    """Each move that they must block on a square that gives them no fork, and the board then."""
    for cell in empty_cells(text):
        after = with_mark(text, cell, mark)
        if len(blocks := finishing(after, mark)) == 1 and blocks[0] not in forks(
            after, OTHER[mark]
        ):
            yield cell, with_mark(after, blocks[0], OTHER[mark])


def safe(text, mark):
    return [cell for cell in empty_cells(text) if cell not in finishing(text, mark)]


def most(cells, score):
    return [cell for cell in cells if score(cell) == max(map(score, cells))]


def keeping_safe(text, mark, cells):
    return most(cells, lambda cell: len(safe(with_mark(text, cell, mark), mark)))


def safe_for_them_too(text, mark, cells):
    return [cell for cell in cells if cell in safe(text, OTHER[mark])] or cells


def on_few_lines(text, mark):
    open_lines = [
        line
        for line in oracle.lines(oracle.CLASSIC)
        if OTHER[mark] not in [text[cell] for cell in line]
    ]
    return most(safe(text, mark), lambda cell: -sum(cell in line for line in open_lines))


def mirror(text, mark):
    if text.count(".") % 2 == 0:  # so this side did not go first
        return []
    opposite = [cell for cell in empty_cells(text) if text[8 - cell] == OTHER[mark]]
    return [4] if mark not in text else opposite if text[4] == mark else []


MEANINGS = {
    "win": finishing,
    "block": lambda t, m: finishing(t, OTHER[m]),
    "fork": forks,
    "trap": lambda t, m: [
        cell
        for cell, blocked in harmless_threats(t, m)
        if any(not finishing(with_mark(blocked, f, m), OTHER[m]) for f in forks(blocked, m))
    ],
    "stop_fork": lambda t, m: [
        cell for cell in forks(t, OTHER[m]) if not forks(with_mark(t, cell, m), OTHER[m])
    ],
    "force": lambda t, m: [cell for cell, _ in harmless_threats(t, m) if forks(t, OTHER[m])],
    "centre": lambda t, m: [4] * (t[4] == "."),
    "corner": lambda t, m: [cell for cell in CORNERS if t[cell] == "." != t[4]],
    "mirror": mirror,
    "avoid_line": safe,
    "keep_safe": lambda t, m: keeping_safe(t, m, safe(t, m)),
    "keep_and_take": lambda t, m: safe_for_them_too(t, m, keeping_safe(t, m, safe(t, m))),
    "few_lines": on_few_lines,
    "keep_safe_corner": lambda t, m: [c for c in keeping_safe(t, m, safe(t, m)) if c in CORNERS],
}


def by_the_card(text, mark, card):
    """Every move that the card allows. Any opening is allowed too."""
    fitted = (MEANINGS[rule](text, mark) for rule in card if text != "." * 9)
    return next(filter(None, fitted), empty_cells(text))


def safe_moves(text, mark):
    return [cell for cell, (result, _) in oracle.move_values(text, mark).items() if result >= 0]


def as_answered(answers):
    """The certificate's player: a win, else a block, else as in the test, else anything."""
    learnt = {}
    for text, cell in answers:
        for symmetry in SYMMETRIES:
            turned = "".join(text[source] for source in symmetry)
            learnt.setdefault(turned, []).append(symmetry.index(cell))
    return lambda text, mark: (
        finishing(text, mark) or finishing(text, OTHER[mark]) or learnt.get(text, empty_cells(text))
    )


def can_be_beaten(moves_of):
    """Whether any of a player's choices, as X or as O, can lead to a loss."""

    @cache
    def loses(text, mark, player):
        if winner := oracle.winner(text):
            return winner == OTHER[player]
        moves = moves_of(text, mark) if mark == player else empty_cells(text)
        return any(loses(with_mark(text, cell, mark), OTHER[mark], player) for cell in moves)

    return any(loses("." * 9, "X", player) for player in "XO")
