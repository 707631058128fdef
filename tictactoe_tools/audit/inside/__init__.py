"""The code that runs beside a student's, in a process of its own. `host.py` is the way in."""
