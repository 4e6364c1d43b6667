"""Amending the Constitution."""
