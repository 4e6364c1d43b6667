"""What is held against the agent, and the user's marks on it."""
