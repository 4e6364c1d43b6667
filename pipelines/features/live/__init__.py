"""What the pipeline prepares for the hooks, and reads back from them."""
