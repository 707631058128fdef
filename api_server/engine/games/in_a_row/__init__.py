"""K in a row: the classic game, Gomoku and every size between."""
