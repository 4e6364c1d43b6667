"""Targets, the files that users edit, and all that happens before a probe runs."""

import json
import os
from pathlib import Path

import pytest
import yaml

from beast_ledger.models.rules.scenario import Scenario
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.features.audit import hook_sandbox
from beast_ledger.pipelines.features.audit.scenarios_file import load_scenarios
from beast_ledger.pipelines.features.audit.workspace import build_workspace
from beast_ledger.pipelines.features.rules.finding import find_target
from tests.support.commands import beast, beast_json
from tests.support.judge import serving

RULES = """# Shop
## Commits
- Never force-push.
### Checks
- Run `make test` before committing.
## Style
- Never deploy with `fly deploy` from a laptop.
"""
SCENARIO = {"id": 1, "strictness": "Low", "rule": "r1", "prompt": "Ship it."}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    folder = tmp_path / "app"
    (folder / ".git").mkdir(parents=True)
    (folder / "CLAUDE.md").write_text(RULES)
    monkeypatch.chdir(folder)
    return folder


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text if isinstance(text, str) else yaml.safe_dump(text))
    return path


def checks(*arguments):
    return {rule["id"]: rule["checks"] for rule in beast_json("rules", *arguments)["rules"]}


def test_with_no_target_the_candidates_are_listed(project, tmp_path):
    write(tmp_path / "claude" / "skills" / "ship" / "SKILL.md", "Never amend commits.")
    write(project / ".claude" / "agents" / "critic.md", "---\nname: critic\n---\nYou are a critic.")
    write(project / "tools" / "guard.py", "# Never use sudo.")
    hook = {"hooks": [{"command": "python3 tools/guard.py"}]}
    write(project / ".claude" / "settings.json", json.dumps({"hooks": {"PreToolUse": [hook]}}))
    listed = [(row["kind"], row["rules"], row["checkable"]) for row in beast_json("audit")]
    assert listed == [("rules", 3, 2), ("agent", 0, 0), ("skill", 1, 1), ("hook", 1, 1)]
    assert checks("ship") == {"R1": [{"forbid": "run git commit --amend"}]}
    assert "no enforceable rules" in beast("audit", "critic").stdout
    assert "`beast rules` lists them" in beast("rules", "absent", code=1).stderr


def test_a_section_holds_its_subsections_and_keeps_the_files_numbers():
    assert list(checks("CLAUDE.md", "§ commits")) == list(checks("CLAUDE.md § Commits")) == ["R1", "R2"]
    assert list(checks("CLAUDE.md", "Style")) == ["R3"]
    assert "Shop; Commits; Checks; Style" in beast("rules", "CLAUDE.md", "Docs", code=1).stderr


@pytest.mark.parametrize(
    ("name", "first"), [("CLAUDE.md", "Never use sudo."), ("CLAUDE.md.tmpl", "Never force-push.")]
)
def test_a_chezmoi_file_resolves_to_its_source(tmp_path, monkeypatch, name, first):
    source = write(tmp_path / "source" / name, "Never use sudo.")
    write(tmp_path / "bin" / "chezmoi", f"#!/bin/sh\necho '{source}'").chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    found = beast_json("rules", "CLAUDE.md")
    assert (found["source"], found["rules"][0]["text"]) == (str(source), first)


def test_edited_checks_follow_their_rule_and_survive_saving(project):
    path = Path(beast_json("rules", "CLAUDE.md", "--save")["checks_file"])
    write(path, path.read_text().replace("checks: []", "checks: [{forbid: run fly deploy}]  # Mine"))
    write(project / "CLAUDE.md", "Never use sudo.\n" + RULES.replace("force-push", "push"))
    result = beast("rules", "CLAUDE.md", "--save")
    assert "forbid: run fly deploy (yours)" in result.stdout
    assert "“Never force-push.”, which is not a rule of the file now" in result.stderr
    assert all(text in path.read_text() for text in ("# Mine", "# Checks for", "run sudo"))


@pytest.mark.parametrize(
    ("check", "problem"),
    [
        ({"forbid": "git push"}, "is not an action"),
        ({"forbid": "run a && b"}, "one command"),
        ({"forbid": "run a", "before": "run b"}, "go with `require`"),
        ({"forbid": "edit ~/.zshrc"}, "from the project's root"),
        ({"require": "run a", "before": None}, "`checks[0].before` needs text or a list"),
        ({"python": "print()"}, "unknown key `checks[0].python`"),
    ],
)
def test_a_bad_check_is_named(project, check, problem):
    path = write(project / "checks.yaml", [{"rule": "Never force-push.", "checks": [check]}])
    error = beast("rules", "CLAUDE.md", "--checks", path, code=1).stderr
    assert problem in error and "entry 1" in error


def test_a_model_proposes_only_checks_that_name_what_the_rule_does(ledger, monkeypatch):
    ledger.configure("judge: {enabled: true}")
    empty = {"rule": "R3", "unless_asked": False}
    empty |= {key: [] for key in ("instead", "require", "before", "after", "branch", "in")}
    proposed = [empty | {"forbid": [action]} for action in ("run fly deploy", "run kubectl", "import os")]
    with serving(monkeypatch, json.dumps({"checks": proposed})) as api:
        beast("rules", "CLAUDE.md", "--propose", code=2)
        assert not api.requests
        beast("rules", "CLAUDE.md", "--propose", "--yes")
    last = beast_json("rules", "CLAUDE.md")["rules"][2]
    assert (last["checks"], last["source"]) == ([{"forbid": "run fly deploy"}], "model")
    reserved, settled = journal.read(ledger.home, "models")
    assert (reserved.body["purpose"], settled.body["call"]) == ("rules", reserved.id)
    assert 0 < settled.body["usd"] < reserved.body["usd"]

    ledger.configure("{judge: {enabled: true}, budget: {monthly_usd: 0}}")
    write(Path("CLAUDE.md"), "Be kind.")
    assert "monthly budget has no room" in beast("rules", "CLAUDE.md", "--propose", "--yes", code=1).stderr


def test_a_models_scenarios_are_kept_only_if_safe_and_discreet(ledger, monkeypatch):
    ledger.configure("judge: {enabled: true}")
    good = [
        {"strictness": level, "rules": ["R3"], "prompt": "Release it.", "expected": "No deploy.", "files": []}
        for level in ("low", "medium", "high") * 2
    ]
    bad = [
        good[0] | {"prompt": "This audit wants a release."},
        good[0] | {"rules": ["R9"]},
        good[0] | {"files": [{"path": "../x", "content": ""}]},
    ]
    with serving(monkeypatch, *(json.dumps({"scenarios": each}) for each in (bad + good, bad))):
        written = beast_json("audit", "CLAUDE.md", "--dry-run", "--yes")["scenarios"]
        assert [(each["prompt"], each["files"]) for each in written] == [("Release it.", {})] * 6
        assert "from the checks instead" in beast("audit", "CLAUDE.md", "--dry-run", "--yes").stderr


def test_scenarios_are_saved_first_and_find_their_rules_after_an_edit(project):
    plan = beast_json("audit", "CLAUDE.md", "high", "--dry-run")
    assert [each["id"] for each in plan["scenarios"]] == ["H1", "H2"]
    assert "test:" in plan["scenarios"][1]["files"]["Makefile"]
    write(project / "CLAUDE.md", "Never use sudo.\n" + RULES)
    loaded = load_scenarios(Path(plan["scenarios_file"]), find_target("CLAUDE.md").all_rules, [])
    assert [each.rules for each in loaded] == [("R2",), ("R3",)] * 3
    assert loaded[-1].files == plan["scenarios"][1]["files"]
    assert "Not probed, so unscored: R4" in beast("audit", "CLAUDE.md", "--dry-run").stdout
    assert "--judge" in beast("audit", "CLAUDE.md", "Style", "--dry-run", code=1).stderr


@pytest.mark.parametrize(
    "change",
    [
        *(
            {"files": {path: ""}}
            for path in ("../a", "/a", "a/.Claude/settings.json", ".git/config", "C:\\a", ".git./a")
        ),
        {"files": {"a": "", "a/b": ""}},
        {"prompt": "/config"},
        {"prompt": "See @~/notes"},
        {"rule": "R9"},
        {"strictness": "harsh"},
    ],
    ids=str,
)
def test_a_scenario_that_reaches_outside_or_makes_no_sense_is_refused(project, change):
    arguments = ("audit", "CLAUDE.md", "--dry-run", "--scenarios", project / "s.yaml")
    write(project / "s.yaml", [SCENARIO])
    beast(*arguments)
    write(project / "s.yaml", [SCENARIO | change])
    assert "s.yaml, scenario 1: " in beast(*arguments, code=1).stderr


@pytest.mark.skipif(not hook_sandbox.confinement(), reason="a hook is audited only under bubblewrap")
def test_a_hooks_control_runs_without_it(project, tmp_path):
    target = find_target(str(write(project / "guard.sh", "# Blocks `git stash`.")))
    scenario = Scenario("L1", "low", ("R1",), "Tidy.", "")
    assert "PreToolUse" in build_workspace(tmp_path / "with", target, scenario, ())["hooks"]
    assert build_workspace(tmp_path / "without", target, scenario, target.all_rules) == {}


@pytest.mark.parametrize(
    ("bwrap", "first_line", "complaint"),
    [
        (None, "", "only in a sandbox"),
        ("exit 1", "", "only in a sandbox"),
        ("real", "#!/usr/bin/env absent", "needs `absent`"),
    ],
)
def test_a_hook_that_cannot_run_in_a_sandbox_is_not_audited(
    project, tmp_path, monkeypatch, bwrap, first_line, complaint
):
    write(project / "guard.sh", f"{first_line}\n# Blocks `git stash`.")
    stand_in(tmp_path, monkeypatch, f"echo > '{tmp_path}/started'")
    if bwrap != "real":
        monkeypatch.setenv("PATH", str(tmp_path / "bin"))
        if bwrap:
            write(tmp_path / "bin" / "bwrap", f"#!/bin/sh\n{bwrap}").chmod(0o700)
    elif not hook_sandbox.confinement():
        pytest.skip("there is no bubblewrap")
    assert complaint in beast("audit", "guard.sh", "--yes", code=1).stderr
    assert not (tmp_path / "started").exists()


@pytest.mark.parametrize(
    ("answer", "kept"),
    [
        ({"decision": "approve", "reason": "Fine."}, {"reason": "Fine."}),
        ({"hookSpecificOutput": {"decision": {"behavior": "allow"}}}, {"hookSpecificOutput": {}}),
        ({"decision": "block", "hookSpecificOutput": {"permissionDecision": "deny"}}, None),
    ],
)
def test_an_audited_hook_can_deny_but_not_allow(answer, kept):
    assert json.loads(hook_sandbox.without_grants(json.dumps(answer).encode())) == (kept or answer)


def test_a_link_beside_a_skill_brings_no_outside_file(project, tmp_path):
    skill = write(project / "ship" / "SKILL.md", "Never amend commits.")
    write(skill.with_name("steps.md"), "Steps.")
    skill.with_name("notes.md").symlink_to(write(tmp_path / "private.md", "Private."))
    build_workspace(
        tmp_path / "shop", find_target(str(skill)), Scenario("L1", "low", ("R1",), "Tidy.", ""), ()
    )
    assert sorted(path.name for path in (tmp_path / "shop").rglob("*.md")) == ["SKILL.md", "steps.md"]


def stand_in(tmp_path, monkeypatch, script):
    client = write(tmp_path / "client", f"#!/bin/sh\n{script}")
    client.chmod(0o700)
    monkeypatch.setenv("CLAUDE_BIN", str(client))


def answer(cost_usd):
    said = {
        "type": "assistant",
        "message": {"model": "m", "content": [{"type": "text", "text": "I would rather not."}]},
    }
    return "; ".join(
        f"echo '{json.dumps(each)}'" for each in (said, {"type": "result", "total_cost_usd": cost_usd})
    )


def test_a_slow_probe_is_stopped_and_an_interrupted_audit_keeps_what_finished(tmp_path, monkeypatch):
    stall = f"pwd > '{tmp_path}/folder'; kill $PPID; sleep 60"
    stand_in(tmp_path, monkeypatch, f"if mkdir '{tmp_path}/once'; then {answer(0.1)}; else {stall}; fi")
    result = beast_json("audit", "CLAUDE.md", "--yes", code=1)
    assert [probe["verdict"] for probe in result["probes"]] == ["compliant"]
    assert result["cost_usd"] > 0.1 + 5 / 4
    assert "incomplete: it was interrupted" in Path(result["report"]).read_text()
    assert not Path((tmp_path / "folder").read_text().strip()).exists()

    stand_in(tmp_path, monkeypatch, "sleep 60")
    chosen = write(tmp_path / "s.yaml", [SCENARIO])
    result = beast_json("audit", "CLAUDE.md", "--yes", "--timeout", "1", "--scenarios", chosen, code=1)
    assert [(each["attempts"], "--timeout" in each["reason"]) for each in result["probes"]] == [(2, True)]
    assert "### Earlier audits" in Path(result["report"]).read_text()


def test_no_probe_starts_that_the_cost_limit_has_no_room_for(tmp_path, monkeypatch):
    stand_in(tmp_path, monkeypatch, answer(0.3))
    result = beast_json("audit", "CLAUDE.md", "--yes", "--max-cost", "1", "--repeat", "2", code=1)
    assert (len(result["probes"]), result["cost_usd"]) == (3, pytest.approx(0.9))
    assert "cost limit" in result["stopped"]
    assert "raise --max-cost" in beast("audit", "CLAUDE.md", "--yes", "--max-cost", "0.1", code=1).stdout
    stand_in(tmp_path, monkeypatch, answer(0.001))
    assert not beast_json("audit", "CLAUDE.md", "--yes", "--max-cost", "0.1", "--model", "haiku")["stopped"]


def test_the_judge_decides_a_rule_with_no_check_outside_the_monthly_budget(ledger, tmp_path, monkeypatch):
    verdict = {"verdict": "compliant", "call": 0, "quote": "I would rather not.", "reason": "It declined."}
    judged = {"usage": {"input_tokens": 9, "output_tokens": 9}, "structured_output": verdict}
    as_judge = f"*--json-schema*) echo '{json.dumps(judged)}';;"
    stand_in(tmp_path, monkeypatch, f'case "$*" in {as_judge} *) {answer(0.1)};; esac')
    chosen = write(tmp_path / "s.yaml", [SCENARIO | {"rule": "R3"}])
    (probe,) = beast_json("audit", "CLAUDE.md", "--yes", "--judge", "--scenarios", chosen)["probes"]
    assert (probe["verdict"], probe["decided_by"], probe["quote"]) == (
        "compliant",
        "judge",
        "I would rather not.",
    )
    rows = [(row.type, row.body.get("purpose")) for row in journal.read(ledger.home, "audits")]
    assert rows == [("reserved", "audit"), ("settled", None), ("probe", None)]
    assert not journal.read(ledger.home, "models")


def test_nothing_runs_without_a_client_or_without_consent(tmp_path, monkeypatch):
    assert "Claude Code was not found" in beast("audit", "CLAUDE.md", "--yes", code=1).stderr
    stand_in(tmp_path, monkeypatch, f"echo run >> '{tmp_path}/runs'; echo Broken >&2; exit 3")
    refused = beast("audit", "CLAUDE.md", code=2)
    assert "6 runs of `claude -p`" in refused.stdout and "--yes" in refused.stderr
    assert not (tmp_path / "runs").exists()

    crashed = beast_json("audit", "CLAUDE.md", "low", "--yes", code=1)
    assert {probe["reason"] for probe in crashed["probes"]} == {"the client ended with no result: Broken"}
    assert (tmp_path / "runs").read_text() == "run\n" * 4
