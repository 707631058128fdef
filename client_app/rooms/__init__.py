"""Games between two devices. They live in a store, and WebSockets tell of each change."""
