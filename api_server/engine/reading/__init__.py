"""Boards and games, as people type, paste and print them."""
