"""Read-only calls that waited for a result which they did not need."""
