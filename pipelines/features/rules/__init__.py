"""Reads rule files and their checks, and holds the user's history against them."""
