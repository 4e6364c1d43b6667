"""Data in, a page or text out. Internal."""
