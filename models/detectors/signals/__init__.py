"""Habits that are counted for each turn, outside the Beast Index. `detectors/signals.py` gathers them."""
