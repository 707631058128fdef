"""Misère: k in a row, played to lose."""
