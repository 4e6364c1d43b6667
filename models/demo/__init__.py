"""A seeded, made-up history with planted behaviours, in the client's own format."""
