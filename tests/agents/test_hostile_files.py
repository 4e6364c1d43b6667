"""Whatever a file holds, its reader ends, and gives entries that the archive can store."""

import io
import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.pipelines.sources.agents import other_agents
from beast_ledger.pipelines.sources.entry import Entry
from beast_ledger.pipelines.sources.recorder import Recorder
from tests.agents.writers import Chat, Rollout, read, update
from tests.support.transcripts import lines

SECRET = "ghp_" + "a1B2" * 9


def rollout_with(text):
    rollout = Rollout()
    rollout.prompt(text)
    rollout.apply(update("a.py", new=text), f"*** Add File: b.py\n+{text}")
    rollout.use(("exec", f"tools.exec_command({{cmd: {json.dumps(text)}}})", [{"text": text}]))
    rollout.use(("shell", {"command": ["bash", "-lc", text]}, text))
    rollout.run_slowly(text, text, 1)
    rollout.event("thread_rolled_back", num_turns=1)
    rollout.respond(text)
    return rollout


def chat_with(text):
    chat = Chat()
    chat.prompt(text)
    chat.use("write_file", {"file_path": "a.py", "content": text}, text)
    chat.run(text, text, 1)
    chat.add("error", text)
    chat.respond(text)
    return chat


FILES = [
    ("codex", rollout_with("x").data()),
    ("gemini", chat_with("x").log()),
    ("gemini", chat_with("x").document()),
]
ODD_VALUES = [None, True, -1, 10**30, 1.5, "", "\ud800", "#", "{", "x" * 300, [], [[]], [1], {}, {"text": 1}]


def check(name, data):
    recorder = Recorder(name, "/nowhere/a.jsonl", 1, 0)
    other_agents()[name].read(io.BytesIO(data), recorder)
    entries = msgspec.json.decode(msgspec.json.encode(recorder.entries), type=list[Entry])
    assert all(entry.session_id and entry.occurred_us for entry in entries)
    assert all(entry.message_id for entry in entries if entry.kind in ("reply", "call"))
    assert len({entry.entry_id for entry in entries}) == len(entries)
    return recorder


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@given(st.sampled_from(FILES[:2]), st.randoms(use_true_random=False))
def test_any_field_may_hold_anything(file, random):
    rows = [json.loads(line) for line in file[1].splitlines()]
    for holder, key in random.sample(list(places(rows)), 12):
        holder[key] = random.choice(ODD_VALUES)
    check(file[0], b"".join(lines(rows)))


@given(st.sampled_from(FILES), st.integers(0, 3000), st.integers(0, 300), st.binary(max_size=8))
def test_any_bytes_may_be_lost(file, start, length, noise):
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
