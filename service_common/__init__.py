"""What both services need in order to run: settings, logs, body limits and the server."""
