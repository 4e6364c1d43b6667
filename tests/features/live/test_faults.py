"""Whatever happens, a hook exits 0, soon, and says nothing wrong."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import beast_ledger
from beast_ledger.models.demo.transcript import bash, edit
from beast_ledger.models.text import cpython, patterns
from beast_ledger.pipelines.features.live.pattern_cache import write_pattern_cache
from tests.support.commands import beast

PROMPT = {"hook_event_name": "UserPromptSubmit", "session_id": "live", "prompt": "Prüfe 这个 \ud83d"}


@pytest.fixture
def hooks(fragile_hooks):
    return fragile_hooks


def run(command, data, **options):
    done = subprocess.run(command, shell=True, input=data, capture_output=True, timeout=60, **options)
    assert (done.returncode, done.stdout) == (0, b"")


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\xff\xfe not json",
        b"[1, 2]",
        b'{"hook_event_name": 7, "session_id": "live"}',
        b'{"hook_event_name": "PostToolBatch", "session_id": "live", "tool_calls": 3}',
        b'{"a":' * 100_000,
        b'{"prompt": "' + b"x" * 20_000_000,
    ],
    ids=range(7),
)
def test_bad_stdin_is_a_fault_that_status_shows(hooks, data):
    run(hooks.command(), data)
    assert len(hooks.faults()) == 1
    assert "hook failed 1 time" in beast("status").stdout
    assert "HOOK ERR x1" in subprocess.getoutput(
        f"{shlex.quote(sys.executable)} -m beast_ledger statusline </dev/null"
    )


@pytest.mark.parametrize(
    ("data", "is_recorded"), [(json.dumps(PROMPT), True), ("", False), ('{"torn', False)]
)
def test_stdin_left_open_holds_nothing_up(hooks, data, is_recorded):
    with subprocess.Popen(hooks.command(), shell=True, stdin=subprocess.PIPE) as hook:
        hook.stdin.write(data.encode())
        hook.stdin.flush()
        assert hook.wait(30) == 0
    assert hooks.faults() == ([] if is_recorded else ["no whole payload arrived on stdin"])


@pytest.mark.parametrize("locale", ["C", "POSIX", "ja_JP.eucJP", "nonsense"])
def test_any_locale_records_the_same(hooks, locale):
    data = json.dumps(PROMPT, ensure_ascii=False).encode("utf-8", "backslashreplace")
    run(hooks.command(), data, env={"LC_ALL": locale, "PYTHONIOENCODING": "ascii", "PYTHONPATH": "/nowhere"})
    assert hooks.rows()[0]["text"] == PROMPT["prompt"]
    assert hooks.ledger.refresh().value("select text from hook_events") == "Prüfe 这个 \ufffd"


def test_a_session_id_cannot_leave_the_folder(hooks):
    hooks.prompt(session_id="../../escape")
    assert [path.name[:4] for path in hooks.home.raw_hooks.iterdir()] == ["odd-"]


@pytest.mark.parametrize("damage", [b"", b'{"v": 1', b"[]", b'{"v": 99}', b'{"v": 1, "switches": 3}'])
def test_a_damaged_snapshot_silences_but_still_records(hooks, damage):
    hooks.home.snapshot.write_bytes(damage)
    hooks.without_background_work()
    assert hooks.prompt() == ""
    assert hooks.rows()[0]["skipped_reason"] == "no_snapshot"
    assert "snapshot.json is missing or damaged" in beast("status").stdout


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_on_a_full_disk_nothing_is_said_but_a_guard_still_denies(hooks):
    beast("guard", "add", "No deploys.", "--check=forbid: run fly deploy", "--action=deny", "--yes")
    hooks.home.raw_hooks.mkdir(parents=True)
    (hooks.home.raw_hooks / "live.jsonl").symlink_to("/dev/full")
    assert hooks.fire("SessionStart", source="startup") == ""
    assert "It was not run" in hooks.fire(
        "PreToolUse", tool_name="Bash", tool_input={"command": "fly deploy"}
    )
    assert ["No space left" in fault for fault in hooks.faults()] == [True, True]


def test_where_nothing_can_be_written_doctor_says_so(hooks):
    (hooks.home.root / "raw").write_text("")  # Root ignores permissions, but cannot write below a file.
    assert hooks.fire("SessionStart", source="startup") == ""
    assert "could not write in" in beast("doctor", code=1).stdout


@pytest.mark.parametrize("lost", ["interpreter", "package", "launcher"])
def test_with_a_part_of_us_deleted_nothing_is_blocked(hooks, lost):
    launcher, settings = hooks.home.launcher, hooks.scope.settings
    if lost == "launcher":
        launcher.unlink()
    else:
        path = sys.executable if lost == "interpreter" else str(Path(beast_ledger.__file__).parents[1])
        for file in (launcher, settings) if lost == "interpreter" else (launcher,):
            file.write_text(file.read_text().replace(path, "/deleted"))
    run(hooks.command(), json.dumps(PROMPT).encode())
    assert "The hooks cannot start" in beast("status").stdout
    assert "Run `beast install`" in beast("doctor", code=1).stdout
    beast("install")
    assert "broken" not in beast("doctor").stdout


@pytest.mark.parametrize("cache", ["whole", "damaged", "absent"])
def test_the_pattern_cache_changes_nothing_but_speed(hooks, cache):
    path = hooks.home.root / "patterns.cache"
    if cache == "absent":
        path.unlink()
    elif cache == "damaged":
        path.write_bytes(path.read_bytes()[:20_000])
    hooks.prompt("Use password=hunter2x")
    hooks.batch(edit("/home/dev/app/a.py"))
    hooks.batch(bash("pytest", "1 failed in 0.1s", 1))
    payload = {"hook_event_name": "Stop", "session_id": "live", "prompt_id": hooks.prompt_id}
    command = hooks.command().replace(" -I ", " -X importtime -I ")
    done = subprocess.run(
        command, shell=True, input=json.dumps(payload | {"last_assistant_message": "All tests pass."}),
        capture_output=True, text=True, env={},
    )  # fmt: skip
    assert "BEAST CLAIM" in done.stdout
    assert hooks.rows()[0]["text"] == "Use password=[REDACTED]"
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported & {"re", "json", "typing", "pathlib", "dataclasses"} == (
        set() if cache == "whole" else {"re"}
    )


def test_every_cached_pattern_equals_the_one_that_re_compiles(hooks, monkeypatch):
    path = hooks.home.root / "rebuilt.cache"
    write_pattern_cache(path)
    monkeypatch.setattr(patterns, "_cache_path", str(path))
    monkeypatch.setattr(patterns, "_index", None)
    assert len(patterns._declared) > 50
    for source, flags in patterns._declared:
        form = patterns._from_cache(source, flags)
        assert form and cpython.pattern_from(source, flags, form) == re.compile(source, flags)


def test_a_damaged_entry_of_the_pattern_cache_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setattr(patterns, "_declared", {("ab+", 0)})
    monkeypatch.setattr(patterns, "_cache_path", str(tmp_path / "cache"))
    whole = patterns.build_cache()
    for place in range(len(whole)):
        (tmp_path / "cache").write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        monkeypatch.setattr(patterns, "_index", None)
        assert patterns._from_cache("ab+", 0) in (None, cpython.compiled_form("ab+", 0))


@pytest.mark.parametrize("data", [b"PK\x03\x04\x14\x00word/document.xml", "Be brief.".encode("utf-16-le")])
def test_a_constitution_that_is_not_text_is_refused(hooks, data):
    hooks.without_background_work()
    hooks.home.constitution.write_bytes(data)
    assert hooks.fire("SessionStart", source="startup") == ""
    assert "constitution.md is not text" in hooks.faults()[0]
    assert "constitution.md is not text. Save it as plain text" in beast("refresh", code=1).stderr
