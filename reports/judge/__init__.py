"""The judge's work, labelling, and how far to trust the scores."""
