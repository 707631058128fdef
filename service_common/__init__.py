"""What both services need in order to run: settings, logs and the server."""
