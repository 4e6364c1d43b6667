"""A handler for each event that calls for more than a record. Events have Claude Code's names."""
