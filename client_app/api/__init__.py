"""The web client's side of the API: what it asks, and what it may be told."""
