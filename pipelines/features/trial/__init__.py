"""Starts, stops and reads randomised trials of the feedback."""
