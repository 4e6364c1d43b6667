"""What a reply claims about the work, and whether the session holds evidence for it."""
