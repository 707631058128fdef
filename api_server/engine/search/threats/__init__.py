"""Play on boards too large to solve, where games are decided by threats. None of it is misère."""
