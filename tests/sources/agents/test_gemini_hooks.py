"""What hooks leave in a session, in the shapes that Gemini CLI 0.72 wrote against a scripted model."""

import json

import pytest

from tests.sources.agents.writers import Chat, read, said
from tests.support.transcripts import lines

ADDED = {"text": "<hook_context>Mind &lt;b&gt;.</hook_context>"}
RETRY = {"text": "Run the tests."}


def test_context_after_a_result_is_the_hooks_and_hides_no_exit_code():
    chat = Chat()
    chat.run("make", "no", 3, added="Mind &lt;b&gt;.")
    recorder = read(chat.log())
    assert said(recorder, "result") == [("failed", "Exit code 3\nno")]
    assert said(recorder, "event") == [("hook", "Mind <b>.")]


@pytest.mark.parametrize(
    ("error", "shown", "outcome"),
    [
        ("Tool execution blocked: No.", "Tool execution blocked: No.", "refused"),
        ("Agent execution stopped by hook: No.", "", "refused"),
        ("Hidden.", "Tool result blocked: Hidden.", "unknown"),
    ],
)
def test_a_call_that_a_hook_turned_down(error, shown, outcome):
    chat = Chat()
    call = chat.call("run_shell_command", {"command": "rm x"}, error, "error")
    chat.respond("", toolCalls=[call | {"resultDisplay": shown}])
    assert [label for label, _ in said(read(chat.log()), "result")] == [outcome]


def test_context_around_a_prompt_is_not_part_of_it():
    chat, typed = Chat(), {"text": "<hook_context>Start.</hook_context>\n\nFix it."}
    chat.add("user", [{"text": "<hook_context>Alone.</hook_context>"}])
    chat.add("user", [typed, ADDED], displayContent=[typed])
    recorder = read(chat.log())
    assert said(recorder, "prompt") == [("human", "Fix it.")]
    assert said(recorder, "event") == [("hook", "Alone."), ("hook", "Start."), ("hook", "Mind <b>.")]


def answered(**fields):
    chat = Chat()
    chat.add("user", [{"text": "Fix it."}, *[ADDED] * bool(fields)], **fields)
    chat.respond("Fixed.")
    return chat


def at_once(chat):
    chat.add("user", [RETRY], timestamp=chat.messages[-1]["timestamp"])
    return chat


def prompts(data, path="/nowhere/session.jsonl"):
    return [text for _, text in said(read(data, path), "prompt")]


@pytest.mark.parametrize(
    ("content", "shown"),
    [([RETRY], [{"text": "Fix it."}]), ([RETRY], [{"functionResponse": {}}]), ([RETRY, ADDED], None)],
)
def test_a_slow_hooks_retry_is_told_by_what_is_shown_for_it(content, shown):
    chat = answered(displayContent=[{"text": "Fix it."}])
    chat.add("user", content, displayContent=shown)
    chat.respond("Tested.")
    chat.add("user", [{"text": "Fix it."}, ADDED], displayContent=[{"text": "Fix it."}])
    assert prompts(chat.log()) == ["Fix it.", "Fix it."]
    assert ("hook", "Run the tests.") in said(read(chat.log()), "event")


def test_our_own_retry_is_told_by_its_opening_however_late():
    chat = answered()
    chat.add("info", "The terminal's notice.")
    chat.prompt("BEAST CLAIM: nothing was run.")
    chat.respond("Tested.")
    chat.prompt("Beast says otherwise.")
    assert prompts(chat.log()) == ["Fix it.", "Beast says otherwise."]


def test_an_unmarked_retry_comes_sooner_than_a_person_could_answer():
    assert prompts(at_once(answered()).log()) == ["Fix it."]


def test_a_prompt_typed_ahead_or_given_on_resuming_is_the_users(tmp_path):
    chat, both = at_once(answered()), ["Fix it.", "Run the tests."]
    (tmp_path / "logs.json").write_text(json.dumps([{"sessionId": chat.id}]))
    assert prompts(chat.log(), tmp_path / "chats" / "session.jsonl") == both
    rows = [chat.header, *chat.messages[:2], {"$set": {"sessionId": chat.id}}, chat.messages[2]]
    assert prompts(b"".join(lines(rows))) == both
