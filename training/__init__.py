"""Makes the engine's data from its own games: `make weights` and `make puzzles`."""
