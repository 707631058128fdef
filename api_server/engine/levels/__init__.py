"""How the AI chooses its move at each level."""
