"""What the agent is told while it works."""
