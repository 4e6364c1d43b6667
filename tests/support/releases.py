"""The homes that releases made."""

import json
import tarfile
from pathlib import Path

HOMES = sorted((Path(__file__).parents[1] / "releases").glob("*.tar.xz"))


def unpack_release(folder, home=HOMES[0]):
    """Puts it at `folder/beast`, and returns what its release said of it."""
    with tarfile.open(home) as archive:
        archive.extractall(folder, filter="data")
    return json.loads((folder / "expected.json").read_text())
