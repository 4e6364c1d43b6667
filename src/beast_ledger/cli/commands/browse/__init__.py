"""The commands that find and read sessions and flags."""
