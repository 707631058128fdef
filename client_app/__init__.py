"""The web client. It holds no rules and no search: it asks the API."""
