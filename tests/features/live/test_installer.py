"""`beast install` changes only what is ours, and `beast uninstall` puts the rest back as it was."""

import json
import os
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.hooks.entry import EVENTS
from beast_ledger.integration import json_text
from tests.support.commands import beast
from tests.support.hooks import NO_BACKGROUND, recent_history

THEIRS = {"hooks": [{"type": "command", "command": "notify-send 'fertig ✓'"}]}
SETTINGS = {"model": "opus", "hooks": {"Stop": [THEIRS], "PreCompact": []}, "env": {"LIMIT": 1.0}}
LEGACY = {"type": "command", "command": "python3 ~/.claude/hooks/beast-pre-turn.py"}


@pytest.fixture
def settings(tmp_path, ledger, monkeypatch):
    ledger.configure(NO_BACKGROUND)
    ledger.refresh()
    monkeypatch.chdir(tmp_path / "home")
    (tmp_path / "claude").mkdir(exist_ok=True)
    return tmp_path / "claude" / "settings.json"


def loaded(path):
    return json.loads(path.read_bytes())


@pytest.mark.parametrize(
    "before",
    [
        json.dumps(SETTINGS).encode(),
        json.dumps(SETTINGS, indent=4, ensure_ascii=False).encode() + b"\n",
        json.dumps(SETTINGS, indent="\t").replace("\n", "\r\n").encode("utf-8-sig"),
        b'\n {"hooks" : {},  "price":1.50e0 ,'
        b""" "statusLine": {"type":"command", "command":"echo 'a' \\"b\\""}}""",
        b"{}",
        None,
    ],
    ids=range(6),
)
def test_install_is_idempotent_and_uninstall_restores_every_byte(settings, ledger, before):
    if before:
        settings.write_bytes(before)
        settings.chmod(0o640)
    beast("install", "--statusline", "--mcp")
    installed = settings.read_bytes()
    assert all(
        "beast_hook.py" in loaded(settings)["hooks"][event][-1]["hooks"][0]["command"] for event in EVENTS
    )
    assert [path.read_bytes() for path in ledger.home.backups.glob("claude-settings-*")] == [before] * bool(
        before
    )
    assert "Already up to date" in beast("install").stdout
    assert settings.read_bytes() == installed

    beast("uninstall")
    assert (settings.read_bytes() if settings.exists() else None) == before
    assert not before or os.name != "posix" or settings.stat().st_mode & 0o777 == 0o640
    assert not settings.with_name(".claude.json").exists()
    assert ledger.home.ledger.exists()
    assert ledger.home.constitution.exists()


def test_what_the_user_adds_afterwards_outlives_uninstall(settings):
    beast("install")
    changed = loaded(settings) | {"model": "opus"}
    changed["hooks"]["Stop"][0]["hooks"].append(THEIRS["hooks"][0])
    settings.write_text(json.dumps(changed))
    beast("uninstall")
    assert loaded(settings) == {"hooks": {"Stop": [THEIRS]}, "model": "opus"}


@pytest.mark.parametrize(
    "text",
    [
        b'{"a": 1,}',
        b"// note\n{}",
        b"[]",
        b'{"a": NaN}',
        b'{"hooks": []}',
        b'{"hooks": {"Stop": {}}}',
        "{}".encode("utf-16"),
    ],
)
def test_a_file_that_cannot_be_understood_is_refused_untouched(settings, ledger, text):
    settings.write_bytes(text)
    assert "has not been touched" in beast("install", code=1).stderr
    assert settings.read_bytes() == text
    assert not ledger.home.launcher.exists()


def test_a_dry_run_shows_the_diff_and_writes_nothing(tmp_path):
    printed = beast("install", "--dry-run").stdout
    assert '+    "PostToolBatch": [' in printed
    assert "The agent will be told" in printed
    assert [path.name for path in tmp_path.rglob("*")] == ["home"]


def test_install_backfills_so_that_there_is_something_to_say(settings, projects):
    recent_history(projects)
    assert "- verification_by_evidence: 40% leak (4/10)." in beast("install").stdout


def run_installed(settings, event, **fields):
    payload = json.dumps({"hook_event_name": event, "session_id": "live", **fields})
    command = loaded(settings)["hooks"][event][0]["hooks"][0]["command"]
    return subprocess.run(command, shell=True, input=payload, capture_output=True, text=True, env={}).stdout


def test_observe_only_records_and_says_nothing(settings, ledger):
    assert "told nothing" in beast("install", "--observe-only").stdout
    assert run_installed(settings, "SessionStart", source="startup") == ""
    assert (ledger.home.raw_hooks / "live.jsonl").exists()
    beast("install")
    assert "Constitution" in run_installed(settings, "SessionStart", source="startup")


def test_advice_and_promises_allow_for_scopes_and_the_pause(settings, ledger):
    beast("install")
    beast("pause")
    printed = beast("install", "--scope", "local", "--observe-only").stdout
    assert f"{settings} has our hooks too, and those do give feedback" in printed
    assert "paused" in printed
    ledger.home.launcher.unlink()
    assert "Run `beast install --scope local --observe-only` in" in beast("doctor", code=1).stdout


def test_spaces_and_quotes_in_the_home(settings, tmp_path):
    home = tmp_path / "my $HOME's données"
    home.mkdir()
    (home / "config.yaml").write_text(NO_BACKGROUND)
    beast("install", env={"BEAST_HOME": str(home)})
    assert "Constitution" in run_installed(settings, "SessionStart", source="startup")
    assert "broken" not in beast("doctor", env={"BEAST_HOME": str(home)}).stdout
    assert "use another home" in beast("doctor", code=1).stdout


@pytest.mark.parametrize(("scope", "name"), [("project", "settings.json"), ("local", "settings.local.json")])
def test_a_project_install_is_found_from_anywhere_and_shares_nothing_of_the_users(
    settings, tmp_path, monkeypatch, scope, name
):
    settings.write_text(json.dumps({"statusLine": {"type": "command", "command": "cut -c3-12"}}))
    beast("install", "--scope", scope, "--statusline", "--mcp")
    path = tmp_path / "home" / ".claude" / name
    shown = subprocess.getoutput(
        f"""echo '{{"session_id": "s"}}' | {{ {loaded(path)["statusLine"]["command"]}; }}"""
    )
    assert shown == "session_id\n" * (scope == "local") + "Beast no scores in 7d"
    assert "hooks" not in loaded(settings)
    monkeypatch.chdir(tmp_path)
    beast("uninstall")
    assert not [file for file in tmp_path.glob("[hc]*/**/*.json") if "beast" in file.read_text()]


def test_legacy_hooks_are_noticed_and_removed_only_on_request(settings):
    settings.write_text(
        json.dumps({"hooks": {"Stop": [{"hooks": [LEGACY, THEIRS["hooks"][0]]}, {"hooks": [LEGACY]}]}})
    )
    assert "--disable-legacy" in beast("install").stdout
    assert "2 hooks of beast-mode" in beast("doctor").stdout
    beast("install", "--disable-legacy")
    beast("uninstall")
    assert loaded(settings) == {"hooks": {"Stop": [THEIRS]}}


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_linked_settings_file_stays_linked(settings, tmp_path):
    real = tmp_path / "dotfiles.json"
    real.write_text("{}")
    settings.symlink_to(real)
    beast("install")
    assert settings.is_symlink()
    assert "hooks" in loaded(real)


def test_doctor_names_each_broken_link_and_its_fix(settings, ledger):
    assert "No settings file holds our hooks. Run `beast install`." in beast("doctor", code=1).stdout
    beast("install")
    assert "Runs and records" in beast("doctor").stdout
    assert not list(ledger.home.raw_hooks.iterdir())
    broken = loaded(settings) | {"disableAllHooks": True}
    del broken["hooks"]["Stop"]
    settings.write_text(json.dumps(broken))
    ledger.home.snapshot.unlink()
    printed = beast("doctor", code=1).stdout
    assert all(
        text in printed for text in ("no hook on Stop", "disableAllHooks", "damaged. Run `beast refresh`")
    )


documents = st.dictionaries(
    st.text(max_size=3),
    st.recursive(
        st.none() | st.text('"{}[],\\é'),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
        max_leaves=6,
    ),
)


@given(documents, st.sampled_from([None, 0, 2, "\t"]))
def test_adding_then_removing_a_member_gives_back_the_text(document, indent):
    text = json.dumps(document, indent=indent)
    added = json_text.add(text, (), "ours", {"a": [1]})
    assert json.loads(added) == document | {"ours": {"a": [1]}}
    assert json_text.remove(added, ("ours",)) == text
    for key in document:
        assert json.loads(json_text.remove(text, (key,))) == {k: v for k, v in document.items() if k != key}


def test_the_skill_comes_and_goes_but_a_users_own_is_never_touched(settings):
    skill = settings.parent / "skills" / "behavior-audit" / "SKILL.md"
    assert "Would write" in beast("install", "--skill", "--dry-run").stdout
    assert not skill.exists()
    beast("install", "--skill")
    ours = skill.read_text()
    beast("uninstall")
    assert not skill.parent.parent.exists()

    skill.parent.mkdir(parents=True)
    for theirs in ("My own skill", ours.replace("Quote", "Always quote"), ours + "And more.\n"):
        skill.write_text(theirs)
        assert "is your own" in beast("install", "--skill").stdout
        beast("uninstall")
        assert skill.read_text() == theirs


@pytest.mark.parametrize(
    "mend", [["install", "--scope", "local"], ["install"], ["uninstall", "--scope", "local"]]
)
def test_a_server_left_under_a_subfolder_is_named_and_mended(settings, tmp_path, monkeypatch, mend):
    root, state = tmp_path / "home" / "app", settings.with_name(".claude.json")
    (root / "web").mkdir(parents=True)
    monkeypatch.chdir(root / "web")
    state.write_text('{"theme": "dark"}')
    beast("install", "--scope", "local", "--mcp")  # Outside a repository, the folder is the key.
    (root / ".git").mkdir()

    def named():
        links = json.loads(beast("doctor", "--json", code=None).stdout)
        return [link["found"] for link in links if link["name"] == "mcp"]

    assert named() == [f"The server is registered for {root / 'web'}, but the client looks under {root}."]
    beast(*mend)
    assert (list(loaded(state).get("projects", {})), named()) == ([str(root)] * ("install" in mend), [])
    beast("uninstall")
    assert loaded(state) == {"theme": "dark"}
