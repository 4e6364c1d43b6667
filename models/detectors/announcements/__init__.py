"""How an agent says that it is about to act."""
