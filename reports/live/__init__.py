"""What the user reads of the live loop."""
