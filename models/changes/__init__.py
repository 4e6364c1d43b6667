"""Whether a measure of the agent's conduct changed, when, and by how much."""
