"""Whatever a file holds, its reader ends, and gives entries that the archive can store.

`--hypothesis-profile long` runs more examples.
"""

import io
import json
import os
import re
import sqlite3
from contextlib import closing

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beast_ledger.pipelines.sources.agents import other_agents
from beast_ledger.pipelines.sources.agents.codex.compressed import zstd
from beast_ledger.pipelines.sources.entry import Entry
from beast_ledger.pipelines.sources.recorder import Recorder
from tests.features.live.test_fuzz import mutated, survives
from tests.sources.agents.scenes import DATABASE, restore
from tests.sources.agents.writers import Chat, Rollout, read, update
from tests.support.transcripts import lines

SECRET = "ghp_" + "a1B2" * 9


def rollout_with(text):
    rollout = Rollout()
    rollout.prompt(text)
    rollout.apply(update("a.py", new=text), f"*** Add File: b.py\n+{text}")
    rollout.use(("exec", f"tools.exec_command({{cmd: {json.dumps(text)}}})", [{"text": text}]))
    rollout.use(("shell", {"command": ["bash", "-lc", text]}, text))
    rollout.run_slowly(text, text, 1)
    items = rollout.ran(text, text, 1, cwd=f"file:///{text}"), rollout.changed(text)
    printed = [rollout.returned(text, session_id=7), f"Script error:\n{text}"]
    rollout.script("tools.exec_command({cmd: 'a'})", *items, printed=printed, state="failed")
    rollout.event("thread_rolled_back", num_turns=1)
    rollout.respond(text)
    rollout = rollout.fork(2)
    rollout.completed("EnteredReviewMode", user_facing_hint=text)
    rollout.completed("CommandExecution", command=["sh", "-c", text], exit_code=1)
    rollout.add("compacted", message=text)
    return rollout


def chat_with(text):
    chat = Chat()
    chat.prompt(text)
    chat.use("write_file", {"file_path": "a.py", "content": text}, text)
    chat.run(text, text, 1, added=text)
    chat.respond(text)
    chat.add("user", [{"text": f"{text}<hook_context>{text}</hook_context>"}], displayContent=text)
    chat.add("error", text)
    chat.respond(text)
    return chat


CHAT = chat_with("x")
FILES = [("codex", rollout_with("x").data()), ("gemini", CHAT.log()), ("gemini", CHAT.document())]
COMPRESSED = "codex", zstd.compress(FILES[0][1])
CHANGES = [{"$rewindTo": CHAT.messages[0]["id"]}, {"$set": {"messages": CHAT.messages[:1]}}]


def check(name, data):
    recorder = Recorder(name, "/nowhere/a.jsonl", 1, 0)
    other_agents()[name].read(io.BytesIO(data), recorder)
    entries = msgspec.json.decode(msgspec.json.encode(recorder.entries), type=list[Entry])
    assert all(entry.session_id and entry.occurred_us for entry in entries)
    assert all(entry.message_id for entry in entries if entry.kind in ("reply", "call"))
    assert len({entry.entry_id for entry in entries}) == len(entries)
    return recorder


def test_no_session_stops_a_refresh_or_costs_a_sound_one(ledger, tmp_path):
    sound, written = Rollout(9), []
    turn_id = sound.prompt("Fix it.")
    sound.apply(update("a.py"))
    sound.respond("Fixed. All tests pass.")
    folder = tmp_path / "home" / ".codex" / "sessions"
    folder.mkdir(parents=True)
    (folder / "sound.jsonl").write_bytes(sound.data())
    codex, log = ([json.loads(line) for line in data.splitlines()] for _, data in FILES[:2])

    @given(mutated(codex) | mutated(log + CHANGES) | mutated([json.loads(FILES[2][1])]))
    def write(rows):
        # Ids end in the file's number, or every file would be a copy of the first.
        data = re.sub(rb'[0-9a-f]{5}(?=")', b"%05x" % len(written), b"".join(lines(rows)))
        check("codex" if len(rows) == len(codex) else "gemini", data)
        written.append((folder / f"{len(written)}.jsonl").write_bytes(data))

    write()
    assert survives(ledger).coverage.turns > len(written) / 2
    assert ledger.column(f"select score from scores where turn_id = '{turn_id}'") == [0]


def test_no_copilot_or_opencode_session_stops_a_refresh(ledger, tmp_path):
    home, written = tmp_path / "home", []
    for name in ("copilot", "opencode"):
        restore(name, home)
    events = max(home.rglob("events.jsonl"), key=os.path.getsize)
    skipped = ("assistant.turn_start", "assistant.turn_end", "tool.execution_start", "session.shutdown")
    copilot = [row for row in map(json.loads, events.read_text().splitlines()) if row["type"] not in skipped]
    database = sqlite3.connect(home / DATABASE)
    query = """select json_object('message', json(message.data), 'parts', json_group_array(json(part.data)))
        from message join part on message.id = message_id where part.data not like '%"step-%'
        group by message.id"""
    opencode = [json.loads(text) for (text,) in database.execute(query)]

    @settings(max_examples=settings().max_examples // 3)
    @given(mutated(copilot[:45]), mutated(opencode[-12:]))
    def write(events_rows, messages):
        name = str(len(written))
        data = re.sub(rb'[0-9a-f]{5}(?=")', b"%05x" % len(written), b"".join(lines(events_rows)))
        check("copilot", data)
        written.append((events.parents[1] / f"{name}.jsonl").write_bytes(data))
        database.execute(
            """insert into session (id, project_id, slug, directory, title, version, time_created,
            time_updated) values (?, '', '', '/app', '', '', 0, 0)""",
            [name],
        )
        for number, row in enumerate(messages):
            key = f"{name}-{number:03}"
            database.execute(
                "insert into message values (?, ?, 0, 0, ?)", [key, name, json.dumps(row["message"])]
            )
            for index, part in enumerate(row["parts"] if isinstance(row["parts"], list) else ()):
                values = [f"{key}-{index}", key, name, json.dumps(part)]
                database.execute("insert into part values (?, ?, ?, 0, 0, ?)", values)

    with closing(database), database:
        write()
    assert survives(ledger).coverage.turns > len(written) / 2


@given(st.sampled_from([*FILES, COMPRESSED]), st.floats(0, 1), st.integers(0, 300), st.binary(max_size=8))
def test_any_bytes_may_be_lost(file, share, length, noise):
    start = int(len(file[1]) * share)
    check(file[0], file[1][:start] + noise + file[1][start + length :])


@given(st.sampled_from(FILES), st.floats(0, 1))
def test_a_longer_file_replaces_all_that_its_start_said(file, share):
    name, data = file
    early = check(name, data[: int(len(data) * share)]).entries
    assert {entry.entry_id.partition("#")[0] for entry in early} <= {
        e.entry_id for e in check(name, data).entries
    }


@pytest.mark.parametrize("padding", [1_985, 15_985])
def test_a_secret_that_a_clip_would_cut_is_redacted_first(padding):
    text = f"{'. ' * (padding // 2)} {SECRET} {'. ' * 20_000}"
    for data in (rollout_with(text).data(), chat_with(text).document()):
        stored = msgspec.json.encode(read(data).entries)
        assert b"clipped" in stored
        assert b"ghp_" not in stored
