"""The evidence for amending the Constitution, and the proposals."""
