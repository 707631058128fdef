"""The fast path for k in a row on boards too large to solve, where games are decided by threats."""
