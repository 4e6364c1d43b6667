"""Reads the ledger for `beast changes`, the report's control charts and the digest."""
