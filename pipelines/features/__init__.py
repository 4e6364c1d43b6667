"""A package for each feature that does more than SQL."""
