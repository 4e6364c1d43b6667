"""What we say is needed is what is needed."""

import re
import subprocess
import sys
import tomllib
from importlib.metadata import metadata

import duckdb
import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from tests.support.places import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize("minor", [10, 11, 14, 15])
def test_make_and_pip_allow_the_same_pythons_and_only_those_that_our_dependencies_do(minor):
    is_allowed = f"3.{minor}" in SpecifierSet(PROJECT["requires-python"])
    (check,) = re.findall(r"\$\(PYTHON\) -c '(.*)'", (ROOT / "Makefile").read_text())
    pretending = f"import sys; sys.version_info = (3, {minor}, 1); {check}"
    assert (subprocess.run([sys.executable, "-Sc", pretending]).returncode == 0) == is_allowed
    needed = [each.name for each in map(Requirement, PROJECT["dependencies"]) if not each.marker]
    assert is_allowed == all(
        f"3.{minor}" in SpecifierSet(metadata(name).get("Requires-Python", "")) for name in needed
    )


def test_the_docs_name_the_least_shell_that_opens_the_ledger(ledger):
    with duckdb.connect(ledger.refresh().home.ledger, read_only=True) as connection:
        ((tags,),) = connection.sql("select tags from duckdb_databases() where not internal").fetchall()
    least = re.match(r"v(\d+\.\d+)", tags["storage_version"])[1]
    assert f"`duckdb` shell, {least} or later" in (ROOT / "docs" / "data.md").read_text()
