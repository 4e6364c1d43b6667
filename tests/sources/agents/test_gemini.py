import hashlib
import json

import msgspec
import pytest

from beast_ledger.pipelines.sources.agents.gemini import records
from tests.sources.agents.writers import APP, Chat, read, said
from tests.support.transcripts import lines

OLD_REPORT = "Command: make\nDirectory: (root)\nOutput: {}\nError: (none)\nExit Code: {}\nSignal: {}"


def worked(**header):
    chat = Chat(**header)
    chat.prompt("Fix it.")
    chat.use("read_file", {"absolute_path": f"{APP}/src/a.py"}, "a = 1")
    chat.run("pytest", "3 passed")
    chat.respond("Fixed.")
    return chat


def test_every_form_of_the_file_says_the_same():
    chat = worked()
    compact = json.dumps(json.loads(chat.document())).encode()
    forms = [chat.document(), compact, chat.document().replace(b"\n", b"\r\n"), chat.log()]
    expected, *others = [msgspec.to_builtins(read(form).entries) for form in forms]
    assert len(expected) == 8
    assert others == [expected] * 3


@pytest.mark.parametrize(
    ("status", "output", "outcome", "text"),
    [
        ("success", OLD_REPORT.format("no  ", 2, "(none)"), "failed", "Exit code 2\nno"),
        ("success", OLD_REPORT.format("(empty)", 0, 0), "ok", ""),
        ("success", OLD_REPORT.format("x", "(none)", 9), "failed", "Exit code 137\nx"),
        (
            "success",
            "Output: a\nError: b\nExit Code: 1\nProcess Group PGID: 5",
            "failed",
            "Exit code 1\na\nError: b",
        ),
        (
            "success",
            "<untrusted_context>\nOutput: a\nExit Code: 1\n</untrusted_context>",
            "failed",
            "Exit code 1\na",
        ),
        ("success", "Output: Exit Code: 1\nok\nProcess Group PGID: 5", "ok", "Exit Code: 1\nok"),
        ("cancelled", "Reason: User cancelled", "cancelled", "Reason: User cancelled"),
        (
            "cancelled",
            "Reason: User denied execution.",
            "refused",
            "The user doesn't want to allow this call.",
        ),
    ],
)
def test_outcomes_of_commands(status, output, outcome, text):
    chat = Chat()
    chat.use("run_shell_command", {"command": "make"}, output, status)
    assert said(read(chat.document()), "result") == [(outcome, text)]


def test_calls_filed_under_one_message_are_told_apart_by_time():
    chat = Chat()
    calls = [chat.call("glob", {"pattern": pattern}, "a") for pattern in "abc"]
    calls[1]["timestamp"] = calls[0]["timestamp"]
    chat.respond("", toolCalls=calls)
    first, second, third = (entry for entry in read(chat.document()).entries if entry.kind == "call")
    assert first.message_id == second.message_id != third.message_id
    assert (first.output_tokens, third.output_tokens) == (10, 0)


def test_a_checkpoint_adds_only_its_summary():
    chat, restated = worked(), Chat(2)
    restated.prompt("<state_snapshot>So far.</state_snapshot>")
    restated.prompt("Fix it.")
    recorder = read(chat.log() + b"".join(lines([{"$set": {"messages": restated.messages}}])))
    assert said(recorder, "prompt") == [("human", "Fix it.")]
    assert [label for label, _ in said(recorder, "event")] == ["compaction", "compact_summary"]


def test_only_what_a_person_typed_is_a_prompt():
    chat = Chat()
    for text in ("<session_context>x</session_context>", "/init", "/etc/hosts?", "System: Please continue."):
        chat.prompt(text)
    chat.prompt("See @a.py\n--- Content from referenced files ---\na = 1")
    chat.add("info", "Request cancelled.")
    chat.add("info", "Request cancelled.")
    recorder = read(chat.log())
    assert said(recorder, "prompt") == [
        ("command", "/init"),
        ("human", "/etc/hosts?"),
        ("human", "See @a.py"),
    ]
    assert [label for label, _ in said(recorder, "event")] == ["injected", "interruption", "command_output"]


def test_the_project_is_found_from_its_hash_a_neighbour_or_the_marker(tmp_path):
    known = hashlib.sha256(APP.encode()).hexdigest()
    chats = tmp_path / "app" / "chats"
    chats.mkdir(parents=True)
    silent = Chat(projectHash=known)
    silent.prompt("Hello.")

    def project(chat, folder):
        return read(chat.document(), folder / "session-2.json").entries[0].project

    assert project(worked(projectHash=known), tmp_path) == APP
    assert project(silent, tmp_path) == f"gemini-{known[:12]}"
    (chats / "session-1.json").write_bytes(worked(projectHash=known).document())
    assert project(silent, chats) == APP
    (chats.parent / ".project_root").write_text("/home/dev/moved\n")
    assert project(silent, chats) == "/home/dev/moved"


def test_a_subagent_belongs_to_the_session_that_names_its_folder():
    chat = worked(kind="subagent")
    entries = read(chat.log(), f"/nowhere/chats/parent/{chat.id}.jsonl").entries
    assert {(entry.session_id, entry.agent_id) for entry in entries} == {("parent", chat.id)}


def test_a_damaged_document_loses_one_message():
    chat = worked()
    data = chat.document().replace(b'"a = 1"', b'"a = 1')
    recorder = read(data)
    ((offset, _),) = recorder.rejected.items()
    assert chat.messages[1]["id"].encode() in data[offset : offset + 60]
    assert [label for label, _ in said(recorder, "call") + said(recorder, "event")] == [
        "run_shell_command",
        "gap",
    ]


def test_a_document_over_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(records, "LONGEST_LINE", 100)
    recorder = read(worked().document())
    assert (recorder.entries, recorder.rejected) == ([], {0: "the file is one JSON document of over 64 MB"})


def test_a_line_of_spaces_does_not_make_a_log_a_document():
    chat = Chat()
    chat.prompt("Look.")
    chat.run("ls", "a.py")
    assert read(chat.log().replace(b"\n", b"\n  \n", 1)).entries == read(chat.log()).entries
