"""Replays, the forensic summary and the live dashboard."""
