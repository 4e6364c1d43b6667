"""Finds what the user has had to say more than once."""
