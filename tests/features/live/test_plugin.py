"""The plugin, as the real client installs and runs it."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from beast_ledger.hooks.entry import EVENTS
from beast_ledger.integration.plugin_files import generated
from tests.support.client.real import CLIENT, require_client, run_client
from tests.support.client.scripted_api import tool
from tests.support.commands import beast, beast_json
from tests.support.hooks import NO_BACKGROUND
from tests.support.places import ROOT

PLUGIN = ROOT / "plugin"
CONSTITUTION = "There are only four reasons."
WITH_PACKAGE = {"PATH": f"{Path(sys.executable).parent}:{os.defpath}"}


def test_it_has_the_installers_hooks_and_the_packages_version():
    assert {name: (PLUGIN / name).read_text() for name in generated()} == generated(), "run `make plugin`"
    assert set(json.loads((PLUGIN / "hooks/hooks.json").read_text())["hooks"]) <= set(EVENTS)


@pytest.fixture
def project(tmp_path, ledger, monkeypatch):
    """The plugin is installed, and its marketplace then points at the client's cached copy alone."""
    require_client()
    folder, market = tmp_path / "home" / "my app", tmp_path / "the market"
    folder.mkdir()
    for name in (".claude-plugin", "plugin"):
        shutil.copytree(ROOT / name, market / name)
    steps = '"$0" plugin marketplace add "$1" && "$0" plugin install beast-ledger@beast-ledger'
    run_client(folder, "", [], command=["sh", "-c", steps, str(CLIENT), str(market)])
    (cached,) = (tmp_path / "claude" / "plugins" / "cache").glob("*/*/*")
    shutil.rmtree(market / "plugin")
    shutil.copytree(cached, market / "plugin")
    monkeypatch.chdir(folder)
    ledger.configure(NO_BACKGROUND)
    return folder


def run(project, prompt, script, *args):
    env = WITH_PACKAGE | {"BEAST_HOME": os.environ["BEAST_HOME"]}
    return run_client(project, prompt, script, *args, env=env)


def events(ledger):
    rows = (line for path in ledger.home.raw_hooks.glob("*.jsonl") for line in path.read_text().splitlines())
    return [json.loads(row)["event"] for row in rows]


def doctor():
    return {link["name"]: link for link in beast_json("doctor", code=None)}


def test_it_is_valid(tmp_path):
    require_client()
    steps = 'for each; do "$0" plugin validate --strict "$each" || exit; done'
    said = run_client(tmp_path, "", [], command=["sh", "-c", steps, str(CLIENT), str(ROOT), str(PLUGIN)])
    assert said.stdout.count("Validation passed") == 2


def test_alone_it_sets_up_the_whole_loop(project, ledger):
    assert doctor()["plugin"]["state"] == "broken"
    server = "mcp__plugin_beast-ledger_beast-ledger"
    script = [[tool(f"{server}__beast_index")], "Done."]
    first = run(project, "/beast-ledger:add-guard never run `fly deploy`", script, "--allowedTools", server)
    assert first.counts(CONSTITUTION) == [1, 1]
    assert "Nothing was scored" in first.result_of(f"{server}__beast_index")
    assert events(ledger).count("SessionStart") == 1
    (command,) = re.findall(r'sh "[^"$]*/run.sh" beast', str(first.requests[0]["messages"]))
    steps = [f"{command} guard add 'never run `fly deploy`' --action deny --yes", "fly deploy"]
    assert run(project, "Go.", [*([tool("Bash", command=each)] for each in steps), "No."]).reached_model(
        "BEAST GUARD"
    )
    ledger.refresh()
    links = doctor()
    assert [links[name]["state"] for name in ("plugin", "hook", "snapshot", "delivery")] == ["ok"] * 4
    assert "broken" not in {link["state"] for link in links.values()}


@pytest.mark.parametrize(("scope", "place"), [("user", "."), ("local", "../worktree/web")])
def test_beside_an_install_nothing_comes_twice(project, ledger, scope, place):
    who = "-c user.name=Dev -c user.email=dev@example.com"
    steps = f"git init && git {who} commit --allow-empty -mStart && git worktree add ../worktree"
    subprocess.run(f"{steps} && mkdir ../worktree/web", shell=True, check=True, capture_output=True)
    beast("install", "--mcp", "--scope", scope)
    both = run(project / place, "Look.", [[tool("Bash", command="true")], "Done."])
    assert both.counts(CONSTITUTION) == [1, 1]
    assert len(events(ledger)) == len(set(events(ledger))) > 3
    greeting = {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {}}
    assert json.loads(hook("mcp", greeting))["result"]["capabilities"] == {}
    assert "give way" in doctor()["plugin"]["found"]
    assert "The plugin stays on" in beast("uninstall").output


def test_without_the_package_it_says_so_once(project, tmp_path):
    quiet = run_client(project, "Hello.", ["Hello."], "--output-format", "stream-json", "--verbose")
    (start,) = (row for row in map(json.loads, quiet.stdout.splitlines()) if row.get("subtype") == "init")
    assert [server["status"] for server in start["mcp_servers"]] == ["connected"]
    assert "uv tool install" not in quiet.stdout
    run_client(project, "Hello.", ["Good day."], awaited=("uv tool install", "Good day."))
    (data,) = (tmp_path / "claude" / "plugins" / "data").iterdir()
    assert hook("start", CLAUDE_PLUGIN_DATA=str(data)) == ""
    assert not (tmp_path / "home" / ".beast-ledger").exists()


def hook(mode, given=None, **variables):
    payload = json.dumps(given or {"hook_event_name": "SessionStart", "session_id": "a"}) + "\n"
    env = {name: os.environ[name] for name in ("HOME", "BEAST_HOME", "CLAUDE_CONFIG_DIR")} | {
        "PATH": os.defpath
    }
    done = subprocess.run(
        ["sh", PLUGIN / "run.sh", mode], input=payload, capture_output=True, text=True, env=env | variables
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_another_program_called_beast_is_not_run(tmp_path):
    (tmp_path / "beast").write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    (tmp_path / "beast").chmod(0o755)
    said = hook("start", PATH=f"{tmp_path}:{os.defpath}", CLAUDE_PLUGIN_DATA=str(tmp_path / "data"))
    assert "uv tool install" in json.loads(said)["systemMessage"]
    assert not (tmp_path / "ran").exists()


def test_it_does_not_give_way_to_hooks_that_cannot_run(hooks):
    assert hook("hook") == ""
    settings = hooks.scope.settings
    settings.write_text(settings.read_text().replace(str(hooks.home.root), "/home/someone-else"))
    assert CONSTITUTION in hook("hook")


def test_it_sets_up_again_after_the_package_has_moved(hooks):
    beast("uninstall")
    hooks.home.interpreter.write_text("/gone/python\n/gone/beast_ledger\n")
    assert hook("hook", **WITH_PACKAGE) == ""
    assert CONSTITUTION in hook("start", **WITH_PACKAGE)
