"""`beast guard`."""
