"""Gathers a report from the ledger and writes its page."""
