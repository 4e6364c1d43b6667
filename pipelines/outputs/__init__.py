"""Files that we publish, and the follow-up steps that write them."""
