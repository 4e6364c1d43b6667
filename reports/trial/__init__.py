"""Randomised trials of feedback."""
