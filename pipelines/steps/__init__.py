"""The steps that fill tables, and the run that takes them through one staged copy of the ledger."""
