"""Adds what is new to the archive, and keeps out what it may not hold."""
