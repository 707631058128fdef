"""The engine, and the API that serves it."""
