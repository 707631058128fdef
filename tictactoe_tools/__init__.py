"""The `tictactoe` command: the launcher, the terminal, the window and the auditor."""
