"""The commands of the daily and monthly loops."""
