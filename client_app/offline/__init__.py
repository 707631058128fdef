"""What makes the site an app: its manifest, its service worker and a game that needs no server."""
