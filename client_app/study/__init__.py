"""The review and the analysis board. Neither changes a game."""
