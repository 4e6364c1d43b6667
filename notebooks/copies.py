"""Gives the user copies of the notebooks to run and change."""

from pathlib import Path

from beast_ledger.pipelines.core.home import Home, write_private


def copy_notebooks(home: Home) -> Path:
    """Copy those that are missing, and return the folder."""
    home.create()
    folder = home.root / "notebooks"
    for original in Path(__file__).parent.glob("*.ipynb"):
        if not (folder / original.name).exists():
            write_private(folder / original.name, original.read_bytes())
    return folder
