"""The receipt, for a terminal and for a pull request."""
