"""Matches between any players: `tictactoe match`. See docs/matches.md."""
