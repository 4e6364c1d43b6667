"""What import-linter cannot see of the layout."""

import re
import subprocess
from collections import defaultdict
from pathlib import PurePosixPath

import pytest

from tests.support.places import ROOT

SOURCE = ("hooks", "models", "pipelines", "reports", "sql", "src")


@pytest.fixture(scope="module")
def tracked():
    listed = subprocess.run(["git", "ls-files", *SOURCE, "tests"], cwd=ROOT, capture_output=True, text=True)
    if listed.returncode:
        pytest.skip("this is not a git checkout")
    return [PurePosixPath(line) for line in listed.stdout.splitlines()]


def test_no_folder_is_crowded(tracked):
    entries = defaultdict(set)
    for path in tracked:
        for each in (path, *path.parents[:-1]):
            entries[str(each.parent)] |= {each.name} - {"__init__.py"}
    assert {folder: len(names) for folder, names in entries.items() if len(names) > 17} == {}


def test_one_module_uses_the_private_parts_of_python(tracked):
    private = re.compile(r"""(import |__import__\(")_(sre|json)\b|from re import _""")
    sources = (path for path in tracked if path.suffix == ".py" and path.parts[0] in SOURCE)
    users = [str(path) for path in sources if private.search((ROOT / path).read_text(encoding="utf-8"))]
    assert users == ["models/text/cpython.py"]
