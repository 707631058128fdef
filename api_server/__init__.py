"""The engine, the API that serves it, and the terminal tools."""
