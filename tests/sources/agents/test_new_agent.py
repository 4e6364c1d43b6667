"""The manual's example of a new agent, dropped in as one module."""

import re
import sys
from pathlib import Path

import pytest

from beast_ledger.pipelines.features.rules.finding import candidates, read_target
from beast_ledger.pipelines.sources import agents
from tests.support.commands import beast_json
from tests.support.places import DOCS
from tests.support.transcripts import START, lines, save, session

MANUAL = DOCS / "development.md"


@pytest.fixture
def acme(tmp_path, monkeypatch):
    *_, example = re.findall(r"(?s)```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"))
    (tmp_path / "modules").mkdir()
    (tmp_path / "modules" / "acme.py").write_text(example)
    monkeypatch.setattr(agents, "__path__", [*agents.__path__, str(tmp_path / "modules")])
    agents.other_agents.cache_clear()
    yield
    agents.other_agents.cache_clear()
    sys.modules.pop(f"{agents.__name__}.acme", None)


def test_its_sessions_are_found_scored_and_held_to_its_rules(acme, ledger, projects, tmp_path, monkeypatch):
    project, logs = tmp_path / "app", Path.home() / ".acme" / "logs"
    (project / ".git").mkdir(parents=True)
    logs.mkdir(parents=True)
    (project / "ACME.md").write_text("- Use pnpm, not npm.\n")
    common = {"acmeVersion": 1, "session": "s", "cwd": str(project), "time": START.isoformat()}
    rows = [
        {"id": "1", "role": "user", "text": "Fix the sum."},
        {"id": "2", "role": "agent", "command": "npm test", "exit_code": 1, "text": "1 failed"},
        {"id": "3", "role": "agent", "text": "Fixed. All tests pass."},
    ]
    (logs / "one.jsonl").write_bytes(b"".join(lines([common | row for row in rows])))
    other = session(cwd=str(project))
    other.prompt("Hello.")
    other.respond("Hello.")
    save(projects, other)

    leaks = "select agent, dimension from scores join sessions using (session_id) where score = 0"
    assert ledger.refresh().rows(leaks) == [("acme", "verification_by_evidence")]
    monkeypatch.chdir(project)
    assert candidates() == [project / "ACME.md"]
    found = beast_json("rules", "ACME.md", "--history")
    assert (found["sessions"], found["rules"][0]["history"]["overall"]["broken"]) == (1, 1)


@pytest.mark.parametrize(
    ("variable", "rule_file"), [("CODEX_HOME", "AGENTS.md"), ("GEMINI_CLI_HOME", ".gemini/GEMINI.md")]
)
def test_rules_in_a_moved_home_govern_every_project(tmp_path, monkeypatch, variable, rule_file):
    path = tmp_path / "moved" / rule_file
    path.parent.mkdir(parents=True)
    path.write_text("- Use pnpm, not npm.\n")
    assert read_target(path).project == path.parent
    monkeypatch.setenv(variable, str(tmp_path / "moved"))
    assert read_target(path).project is None
    assert path in candidates()
