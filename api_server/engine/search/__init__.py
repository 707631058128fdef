"""Finding good moves. `engine.py` is the way in, and `result.py` is what comes out."""
