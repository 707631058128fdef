"""Solo games, against the AI or a friend on the same device. They live in the cookie."""
