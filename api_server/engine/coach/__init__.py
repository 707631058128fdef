"""Turns search results into advice, as data. The front ends only put it into words."""
