"""The only Dagster code: the steps of `refresh.py` as assets, with their checks, schedules and sensors."""
