"""`beast blocklist`."""
