"""What every game and every search is made of. Nothing here knows a particular game."""
