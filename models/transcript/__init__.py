"""Turns, tools and projects, whichever agent recorded them."""
