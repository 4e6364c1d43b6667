"""The user's own labels: drawing turns to review, and keeping the answers."""
