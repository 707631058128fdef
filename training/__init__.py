"""Learns the weights of `api_server/engine/search/threats/judgement.py`: `make weights`."""
