"""What the workers share: rooms and the queue of reviews, in SQLite or PostgreSQL."""
