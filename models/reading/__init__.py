"""The one reading of commands, of their results, and of whether code was checked."""
