"""The DuckDB file: who may write it, how it is published and how its tables are built."""
