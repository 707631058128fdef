"""The fast path for k in a row: an exact solver on bitboards, and when to use `threats`."""
