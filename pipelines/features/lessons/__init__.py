"""What the user has had to say more than once, and the line and guard that would say it for them."""
