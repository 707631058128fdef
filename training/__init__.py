"""Learns the weights of `api_server/engine/search/threats/evaluator.py`: `make weights`."""
