"""What `beast guard` shows."""
