"""Proves that a bot cannot lose, or finds the shortest game that beats it."""
