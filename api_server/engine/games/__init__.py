"""The games: one file for each rule set, and what they all share. Nothing here searches."""
