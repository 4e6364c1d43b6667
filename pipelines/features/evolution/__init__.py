"""The loop that proposes amendments to the Constitution, and records what the user decides."""
