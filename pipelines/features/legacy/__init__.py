"""Imports what beast-mode and claude-autohealth stored. Their files are only ever read."""
