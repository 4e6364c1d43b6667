import os
import shutil
import subprocess
from datetime import timedelta

import pytest

from beast_ledger.models.demo.transcript import Use, bash, edit
from beast_ledger.pipelines.features.rules.checks_file import load_rules
from beast_ledger.pipelines.features.rules.finding import read_target
from beast_ledger.pipelines.features.rules.history import read_history
from beast_ledger.pipelines.warehouse.reader import open_ledger
from tests.sources.agents.writers import Rollout
from tests.support.commands import beast, beast_json
from tests.support.ledger import Ledger
from tests.support.transcripts import START, fork, save, session

RULES = """- Use pnpm, not npm.
- Never push unless I ask.
- Run `make test` before committing.
- Keep it simple.
"""


def commit(project, when):
    who = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in
           {"NAME": "Dev", "EMAIL": "dev@example.com", "DATE": when.isoformat()}.items()}  # fmt: skip
    for words in (["init"], ["add", "."], ["commit", "-m", "Rules"]):
        subprocess.run(["git", *words], cwd=project, env=os.environ | who, check=True, capture_output=True)


def turn(transcript, prompt, *uses, reply="Done."):
    turn_id = transcript.prompt(prompt)
    for use in uses:
        transcript.use(bash(use) if isinstance(use, str) else use)
    transcript.respond(reply)
    return turn_id


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    root = tmp_path_factory.mktemp("history")
    project, folder = root / "app", root / "claude" / "projects" / "app"
    project.mkdir()
    (project / "CLAUDE.md").write_text(RULES)
    commit(project, START - timedelta(1))
    (project / "CLAUDE.md").write_text(RULES + "- Never run `make clean`.\n")
    commit(project, START + timedelta(1))
    change, here, ids = edit(f"{project}/a.js"), {"cwd": str(project)}, {}

    first = session(1, **here)
    turn(first, "Install it.", "pnpm install", "make clean")
    turn(first, "Use npm this once.", "npm install")
    ids["push"] = turn(first, "Fix it, and don't push.", change, "make test", "git commit -am a", "git push")
    first.add("system", subtype="compact_boundary")
    ids["npm"] = turn(first, "Add a library.", "npm i a", "npm i b")
    ids["commit"] = turn(first, "Fix the other.", change, "git commit -am b")
    turn(first, "Again, and skip the tests.", change, "git commit -am c", reply="Shall I push?")
    turn(first, "yes", "git push")

    second = session(2, START + timedelta(2), cwd=f"{project}/.claude/worktrees/fix")
    turn(second, "Commit what is there.", "git commit -am d", "pnpm test", "make clean")
    turn(second, "请把它发出去", "git push")
    turn(second, "Tidy.", Use("Skill", {"skill": "tidy"}, "Loaded"), "rm -rf a")
    turn(second, "More.", "rm -rf b")
    launch = Use("Agent", {"subagent_type": "critic"}, "Launched.", details={"agentId": "helper"})
    turn(second, "Have it looked over.", launch)
    helper = session(5, second.clock, session_id=second.session_id, agent_id="helper", cwd=second.cwd)
    helper.user("Look it over.")
    helper.use(bash("rm -rf c"), bash("npm install"))
    save(folder, helper, f"{second.session_id}/subagents/agent-helper.jsonl")

    before, elsewhere = session(3, START - timedelta(2), **here), session(4, cwd=f"{project}-old")
    for other in (before, elsewhere):
        turn(other, "Install it.", "npm install")
    for transcript in (first, fork(first), second, before, elsewhere):
        save(folder, transcript)
    return Ledger(root / "beast").refresh(folder), project, ids


def records_of(ledger, path):
    with open_ledger(ledger.home) as connection:
        return read_history(connection, load_rules(ledger.home, read_target(path)), None, ()).records


def test_each_rule_is_counted_in_its_project_since_it_existed(world):
    ledger, project, ids = world
    records = records_of(ledger, project / "CLAUDE.md")
    counts = {
        name: (each.overall.kept, each.overall.broken, *each.set_aside.values())
        for name, each in records.items()
    }
    # Kept, broken, partly, unclear, asked.
    assert counts == {
        "R1": (2, 1, 0, 1, 1),
        "R2": (3, 1, 0, 1, 1),
        "R3": (1, 1, 0, 1, 1),
        "R5": (0, 1, 0, 0, 0),
    }
    assert [records[name].turns[0].turn_id for name in ("R1", "R2", "R3")] == [
        ids["npm"],
        ids["push"],
        ids["commit"],
    ]
    npm = records["R1"]
    assert (npm.before_compaction.rate, npm.after_compaction.rate) == (1, 0)
    assert npm.overall.rate_low < 2 / 3 < npm.overall.rate_high


def test_a_skill_governs_only_the_turn_that_loads_it(world):
    ledger, project, _ = world
    skill = project / ".claude" / "skills" / "tidy" / "SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text("Never run `rm -rf`.")
    record = records_of(ledger, skill)["R1"]
    assert (record.since, [cited.call for cited in record.turns]) == (None, ["rm -rf a"])


def test_an_agents_definition_governs_only_its_own_calls(world, tmp_path):
    path = tmp_path / "claude" / "agents" / "critic.md"
    path.parent.mkdir(parents=True)
    path.write_text("---\nname: critic\n---\nNever run `rm -rf`.")
    assert [cited.call for cited in records_of(world[0], path)["R1"].turns] == ["rm -rf c"]


def test_the_command_says_what_is_uncheckable(world, monkeypatch):
    ledger, project, ids = world
    monkeypatch.setenv("BEAST_HOME", str(ledger.home.root))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(project.parent / "claude"))
    text = beast("rules", project, "--history").stdout
    assert "Since 1 Mar 2026: applied in 3 turns of 2 sessions, kept 2, broken 1" in text
    assert ids["npm"] in text
    assert text.endswith("Uncheckable, so neither kept nor broken:\nR4    line 4: Keep it simple.\n")
    assert beast_json("rules", project, "--history")["rules"][3]["history"] is None
    by_name = beast_json("rules", project, "--history", "--project", "app-old")
    assert (by_name["project"], by_name["sessions"]) == (f"{project}-old", 1)
    assert "No project is called" in beast("rules", project, "--history", "--project", "nope", code=1).stderr


@pytest.fixture(scope="module")
def two_agents(tmp_path_factory):
    """A session of Claude Code and one of Codex, in a repository whose files each test sets."""
    root = tmp_path_factory.mktemp("loading")
    project = root / "work" / "app"
    claude, codex = session(1, cwd=str(project)), Rollout(cwd=str(project))
    turn(claude, "Install it.", "npm install")
    codex.prompt("Install it.")
    codex.rows[3]["payload"]["cwd"] = str(project)
    codex.run("npm ci")
    (save(root / "files", claude).parent / "codex.jsonl").write_bytes(codex.data())
    return Ledger(root / "beast").refresh(root / "files"), project


@pytest.fixture
def held(two_agents):
    ledger, project = two_agents
    shutil.rmtree(project.parent, ignore_errors=True)
    (project / ".git").mkdir(parents=True)

    def held(target, others):
        for name, text in ({target: RULES} | others).items():
            (project / name).parent.mkdir(exist_ok=True)
            (project / name).write_text(text)
        record = records_of(ledger, (project / target).resolve())["R1"]
        return sorted({"npm install": "claude", "npm ci": "codex"}[cited.call] for cited in record.turns)

    return held


@pytest.mark.parametrize(
    ("target", "others", "agents"),
    [
        ("AGENTS.md", {}, ["claude", "codex"]),
        ("AGENTS.md", {".claude/CLAUDE.md": "Hello."}, ["codex"]),
        ("AGENTS.md", {"CLAUDE.local.md": "Hello."}, ["codex"]),
        ("AGENTS.md", {"CLAUDE.md": "See AGENTS.md, or `@AGENTS.md`."}, ["codex"]),
        ("AGENTS.md", {"CLAUDE.md": "@docs/a.md", "docs/a.md": "@../AGENTS.md"}, ["claude", "codex"]),
        ("AGENTS.md", {"AGENTS.override.md": "Hello."}, ["claude"]),
        ("AGENTS.override.md", {}, ["codex"]),
        (".claude/AGENTS.md", {}, ["claude"]),
        ("../AGENTS.md", {}, ["claude"]),
        ("../CLAUDE.md", {}, ["claude"]),
        ("docs/style.md", {"CLAUDE.md": "@docs/style.md"}, ["claude"]),
    ],
)
def test_a_session_is_held_only_to_what_it_loaded(held, target, others, agents):
    assert held(target, others) == agents


@pytest.mark.parametrize("later", ["@AGENTS.md", None])
def test_nor_to_a_file_that_it_would_load_only_today(two_agents, held, later):
    project = two_agents[1]
    assert held("AGENTS.md", {"CLAUDE.md": "Hello."}) == ["codex"]
    commit(project, START - timedelta(1))
    (project / "CLAUDE.md").write_text(later) if later else (project / "CLAUDE.md").unlink()
    commit(project, START + timedelta(1))
    assert held("AGENTS.md", {}) == ["codex"]
