"""`beast rules` and `beast audit`."""
