"""The signs that a user is correcting the agent, and what each weighs."""
