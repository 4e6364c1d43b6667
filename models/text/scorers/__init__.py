"""Small fitted scorers of wording. `python -m training` writes their weights."""
