"""The game itself: rules, boards, records and notation. Nothing here searches."""
