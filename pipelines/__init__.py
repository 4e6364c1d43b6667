"""All I/O: source readers, the warehouse and the Dagster definitions. Internal."""
