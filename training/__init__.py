"""Fits the scorers that ship in `models/scorers/weights`. It is not part of the package."""
