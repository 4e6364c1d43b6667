"""Fits the scorers that ship in `models/text/scorers/weights`. It is not part of the package."""
