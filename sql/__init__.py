"""Migrations, table definitions and report queries. Internal."""

from pathlib import Path

FOLDER = Path(__file__).parent


def read(name: str) -> str:
    """Return the text of a file in this folder, such as `tables/turns.sql`."""
    return (FOLDER / name).read_text(encoding="utf-8")
