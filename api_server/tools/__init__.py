"""What the `tictactoe` command does besides serving."""
