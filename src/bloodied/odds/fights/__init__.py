"""A whole fight, in many outcomes at once. Its decisions are in `table/tactics.py`."""
