"""Finding and reading sessions: what the app, `beast search`, `sessions`, `compare` and `share` show."""
