"""Phrases that go with leaks: how they are found, their life cycle, and whether listing them helped."""
