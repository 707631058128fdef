"""The engine as an opponent in PettingZoo's tic-tac-toe: `pip install pettingzoo pygame-ce`.

Put your own agent in place of the random one.
"""

from collections import Counter

from pettingzoo.classic import tictactoe_v3

from api_server.engine import choose_move, read_board

GAMES = 100


def engine_reward(seed: int) -> int:
    """Play one game. The engine opens every other one."""
    game = tictactoe_v3.env()
    game.reset(seed=seed)
    engine, learner = game.agents[:: 1 if seed % 2 else -1]
    game.action_space(learner).seed(seed)
    result = 0
    for agent in game.agent_iter():
        seen, reward, is_over, is_cut_off, _ = game.last()
        if is_over or is_cut_off:
            result += reward if agent == engine else 0
            game.step(None)
        elif agent == engine:
            # One plane holds the mover's marks, and the other the opponent's.
            planes = seen["observation"]
            board = read_board(planes[:, :, 0] - planes[:, :, 1], to_move=1, opponent=-1)
            game.step(choose_move(board, seed=seed).cell)
        else:
            game.step(game.action_space(learner).sample(seen["action_mask"]))
    return result


if __name__ == "__main__":
    results = Counter(map(engine_reward, range(GAMES)))
    print(f"The engine won {results[1]}, drew {results[0]} and lost {results[-1]}.")
