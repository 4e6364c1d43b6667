"""The blocklist, for people and for programs."""
