"""Keeps data out of the ledger: what the user has erased, and the projects that they exclude."""
