"""Builds the forensic tables, and reads replays, summaries and live sessions."""
