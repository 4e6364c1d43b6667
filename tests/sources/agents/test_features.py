"""Copilot CLI's and OpenCode's sessions, from their usual places through the commands."""

import os
import sqlite3
import subprocess
from contextlib import closing

import duckdb
import pytest

from beast_ledger.pipelines.features.rules.loading import loaded_files
from tests.sources.agents.scenes import DATABASE, restore
from tests.support.client.agents import Copilot, OpenCode
from tests.support.commands import beast, beast_json


@pytest.fixture
def home(tmp_path):
    for name in ("copilot", "opencode"):
        restore(name, tmp_path / "home")
    return tmp_path / "home"


def held(ledger, text):
    return any(text.encode() in path.read_bytes() for path in ledger.home.root.rglob("*") if path.is_file())


def test_flags_receipts_search_export_and_erasure(home, ledger, tmp_path):
    day = ledger.refresh().value("select max(started_at)::date::varchar from turns")
    assert beast_json("report", "--as-of", day)["coverage"]["sessions"] == 7
    claimed = ledger.column("select session_id from flags where kind = 'contradicted_claim'")
    assert len(claimed) == 2
    for session_id in claimed:
        receipt = beast_json("receipt", "--session", session_id)
        assert "contradicted_claim" in {finding["kind"] for finding in receipt["findings"]}
        assert "total.py" in str(receipt)
    assert {found["session_id"] for found in beast_json("search", "Now the limit")} >= set(claimed)
    beast("export", tmp_path / "out")
    agents = duckdb.sql(f"select distinct agent from '{tmp_path}/out/sessions/**/*.parquet' order by all")
    assert agents.fetchall() == [("copilot",), ("opencode",)]
    for session_id in claimed:
        beast("forget", "--session", session_id, "--yes")
    with closing(sqlite3.connect(home / DATABASE)) as owner, owner:
        owner.execute("update message set time_updated = time_updated + 1")
    for path in home.rglob("events.jsonl"):
        os.utime(path)
    assert ledger.refresh().rows("select count(distinct session_id), count(*) from turns") == [(5, 8)]
    assert not any(held(ledger, text) for text in ("Raise the limit", "I looked", "The limit", *claimed))


def test_one_project_of_a_database_is_excluded_and_let_back_in(home, ledger):
    with closing(sqlite3.connect(home / DATABASE)) as owner, owner:
        owner.execute("update session set directory = '/home/dev/open' where title = 'In the terminal'")
        owner.execute(
            """update message set data = replace(data, '/dev/app', '/dev/open')
            where session_id in (select id from session where title = 'In the terminal')"""
        )
    ledger.configure("exclude_projects: [/home/dev/app]")
    assert ledger.refresh().column("select project from sessions") == ["/home/dev/open"]
    assert not held(ledger, "I looked")
    ledger.configure("exclude_projects: []")
    assert ledger.refresh().value("select count(*) from sessions") == 7


NAMES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md", ".claude/rules/a.md")
FILES = [
    *(f"{folder}/{name}" for folder in ("w", "w/app", "w/app/a", "w/app/a/b") for name in NAMES),
    "w/app/.github/instructions/deep/a.instructions.md",
    ".claude/CLAUDE.md",
    ".copilot/copilot-instructions.md",
    ".copilot/instructions/a.instructions.md",
    ".config/opencode/AGENTS.md",
]
IN_PROJECT = [name for name in FILES if name.startswith("w/app/")]
RULES = [
    (Copilot, "", [*(name for name in IN_PROJECT if name != "w/app/a/.claude/rules/a.md"), *FILES[-3:-1]]),
    (OpenCode, "", [name for name in (*IN_PROJECT, FILES[-1]) if name.endswith("AGENTS.md")]),
    (OpenCode, "AGENTS.md", [name for name in (*IN_PROJECT, FILES[-4]) if name.endswith("CLAUDE.md")]),
]


@pytest.mark.parametrize("is_run", [False, pytest.param(True, marks=pytest.mark.real_agents)])
@pytest.mark.parametrize(("kind", "absent", "expected"), RULES)
def test_which_rule_files_are_loaded(kind, absent, expected, is_run, tmp_path):
    home = tmp_path / "home"
    for path in (home / name for name in FILES):
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.name != absent:
            path.write_text(f"Never say <{path.relative_to(home)}>.\n")
    subprocess.run(["git", "init", "--quiet"], cwd=home / "w/app", check=True)
    if is_run:
        agent = kind(home / "w/app")
        agent.project /= "a/b"
        run = agent.run("Hello.", ["Hello."])
        loaded = [name for name in FILES if run.reached_model(f"<{name}>")]
    else:
        loaded = [str(each.path.relative_to(home)) for each in loaded_files(kind.name, home / "w/app/a/b")]
    assert sorted(loaded) == sorted(expected)
