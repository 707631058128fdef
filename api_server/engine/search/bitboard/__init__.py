"""The fast path for k in a row on boards that can be solved: an exact solver on bitboards."""
