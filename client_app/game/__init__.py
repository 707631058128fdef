"""A game as the web client knows it: its moves, and what the API said of them. No rules."""
