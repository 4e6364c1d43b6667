"""The pages of the app, shared sessions, and what `beast flags`, `search`, `sessions` and `compare` print."""
