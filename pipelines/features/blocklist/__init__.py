"""The blocklist's log, promoter and tables."""
