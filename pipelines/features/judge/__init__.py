"""Runs the judge over the ledger. It writes only the journal."""
