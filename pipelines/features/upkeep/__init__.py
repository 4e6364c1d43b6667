"""What is due, what is wrong, and what is old enough to delete."""
