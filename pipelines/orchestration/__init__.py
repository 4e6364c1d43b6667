"""The Dagster code location: thin definitions over the plain functions beside this package."""
