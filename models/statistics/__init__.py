"""Rates, their error, and the days that they cover."""
