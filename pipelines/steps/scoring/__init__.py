"""Runs the detectors over archived turns, and turns their scores into rates."""
