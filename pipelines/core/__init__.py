"""The home, its settings, journal and locks, and the context that all work is given."""
