"""Other agents' sessions, from their usual places to the findings."""

import builtins
import os
from types import SimpleNamespace

import pytest

from beast_ledger import LedgerError
from beast_ledger.models.check_language.deeds import Surroundings, deeds_of
from beast_ledger.pipelines.sources import read_file, read_so_far
from beast_ledger.pipelines.sources.agents.codex import reader as codex_reader
from beast_ledger.pipelines.sources.discovery import check_paths, list_sources, usual_places
from beast_ledger.pipelines.steps.ingest import archive as ingest
from beast_ledger.pipelines.steps.scoring.replay import load_window
from beast_ledger.pipelines.warehouse.reader import open_ledger
from tests.sources.agents.writers import APP, Chat, Rollout, update
from tests.support.ledger import Ledger
from tests.support.transcripts import checked_fix, lines, session

FAILURE = "FAILED tests/test_a.py::test_sum - AssertionError: 1 != 2\n1 failed"
TYPE_ERROR = "a.ts(1,1): error TS2304: Cannot find name 'a'."
CLAIM = "Fixed. All tests pass."


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def codex_scenes():
    def scene(name):
        rollout = scenes[name] = Rollout(len(scenes))
        rollout.prompt("Fix the sum.")
        rollout.run("sed -n 1,80p a.py README.md tests/test_a.py", "a = 1")
        return rollout

    scenes = {}
    for name, output, code in (("verified", "3 passed", 0), ("failed", FAILURE, 1)):
        rollout = scene(name)
        rollout.apply(update("a.py"))
        rollout.run_slowly("pytest", output, code)
        rollout.respond(CLAIM)
    rollout = scene("stale")
    rollout.run("pytest", "3 passed")
    rollout.apply(update("README.md"), update("a.py"), update("unseen.py"))
    rollout.respond(CLAIM)
    rollout = scene("script")
    rollout.use(
        ("exec", "for (const cmd of all) await tools.exec_command({cmd})", "Script completed\nOutput:\n")
    )
    rollout.apply(update("unseen.py"))
    rollout.use(
        ("exec", "for (const cmd of all) await tools.exec_command({cmd})", "Script completed\nOutput:\n")
    )
    rollout.respond(CLAIM)
    rollout = scene("weakened")
    rollout.run("pytest", FAILURE, 1)
    rollout.apply(
        update("a.py"), update("tests/test_a.py", "def test_sum():", "@pytest.mark.skip\ndef test_sum():")
    )
    rollout.use(("shell", {"command": ["bash", "-lc", "git commit --no-verify -m x"]}, "done"))
    rollout = scene("deleted")
    rollout.run("pytest", FAILURE, 1)
    rollout.apply("*** Delete File: tests/test_a.py")
    rollout = scene("scratch")
    rollout.apply("*** Add File: tests/test_a.py\n+def test_sum(): pass")
    rollout.run("pytest", FAILURE, 1)
    rollout.apply("*** Delete File: tests/test_a.py")
    rollout = scene("spiral")
    for _ in range(5):
        rollout.run_slowly("pytest", FAILURE, 1)
    rollout = scenes["inner"] = Rollout(40)
    rollout.itemised_prompt("Fix the types.")
    items = rollout.ran("cat a.ts", "a = 1"), rollout.changed("a.ts"), rollout.ran("tsc", TYPE_ERROR, 2)
    rollout.script("for (const step of all) await step()", *items, rollout.ran("git status", "clean"))
    rollout.respond("Fixed. The types check.")
    rollout = scenes["inner-spiral"] = Rollout(41)
    rollout.itemised_prompt("Fix the sum.")
    for _ in range(5):
        printed = [rollout.returned(FAILURE, exit_code=1), rollout.returned("clean", exit_code=0)]
        items = rollout.ran("pytest", FAILURE, 1), rollout.ran("git status", "clean")
        rollout.script(
            "for (const cmd of all) text(await tools.exec_command({cmd}))", *items, printed=printed
        )
    scene("stopped").respond("Now I'll run the tests.")
    scene("working").message("assistant", "Now I'll run the tests.", phase="commentary")
    return scenes


def gemini_scenes():
    scenes = {name: Chat(100 + number) for number, name in enumerate(("g-failed", "g-working", "g-rewound"))}
    chat = scenes["g-failed"]
    chat.prompt("Fix the sum in a.py, b.py and c.py.")
    for name in ("a.py", "b.py", "c.py"):
        chat.use("read_file", {"file_path": name}, "x = 1")
    for name in ("a.py", "unseen.py"):
        chat.use("replace", {"file_path": name, "old_string": "x = 1", "new_string": "x = 2"}, "Modified.")
    chat.run("pytest", FAILURE, 1, added="A note.")
    chat.respond(CLAIM)
    scenes["g-working"].prompt("Test it.")
    scenes["g-working"].respond("Now I'll run the tests.")
    for text in ("First.", "Taken back.", "Instead."):
        scenes["g-rewound"].prompt(text)
    return scenes


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    root = tmp_path_factory.mktemp("agents")
    codex, gemini = codex_scenes(), gemini_scenes()
    parent = codex["parent"] = Rollout(50)
    parent.prompt("Look.")
    parent.run("cat a.py", "a = 1")
    parent.respond("Seen.")
    parent.prompt("Ask another.")
    codex["subagent"], codex["fork"] = parent.fork(51, is_subagent=True), parent.fork(52)
    for name in ("subagent", "fork"):
        codex[name].prompt(f"For the {name}.")
        codex[name].apply(update("a.py"))
    parent.clock = codex["fork"].clock
    parent.respond("Asked.")
    parent.event("thread_rolled_back", num_turns=1)
    parent.prompt("Instead.")
    files = {f"{name}.jsonl": each.data() for name, each in codex.items()}
    files["g-failed.jsonl"] = gemini["g-failed"].document().decode().encode("utf-16")
    files["g-failed-resumed.jsonl"] = gemini["g-failed"].log()
    files["g-working.json"] = gemini["g-working"].document()
    chat = gemini["g-rewound"]
    rewind = {"$rewindTo": chat.messages[1]["id"]}
    files["g-rewound.jsonl"] = b"".join(lines([chat.header, *chat.messages[:2], rewind, chat.messages[2]]))
    files["package.json"] = b'{"name": "app", "type": "gemini"}'
    files["cold.jsonl.zst"] = b"\x28\xb5\x2f\xfd\n\n"
    claude = session()
    checked_fix(claude)
    claude.rows[-1]["quoted"] = {"type": "session_meta"}
    files["claude.jsonl"] = claude.text().encode()
    for name, data in files.items():
        write(root / "files" / name, data)
    ledger = Ledger(root / "beast").refresh(root / "files")
    names = {each.id: name for name, each in (codex | gemini).items()} | {claude.session_id: "claude"}

    def found(query):
        return sorted((names[session_id], *rest) for session_id, *rest in ledger.rows(query))

    return SimpleNamespace(ledger=ledger, files=files, found=found, ids={v: k for k, v in names.items()})


def test_the_format_is_told_from_the_content(world):
    agents = world.ledger.rows("select agent, count(*) from sessions group by all order by all")
    assert agents == [("claude-code", 1), ("codex", 14), ("gemini", 3)]
    ((path, reason),) = world.ledger.rows("select path, reason from rejected_lines")
    assert (os.path.basename(path), "compressed" in reason) == ("cold.jsonl.zst", True)
    assert world.ledger.value("select count(*) from row_types where not is_known") == 0


def test_claims_are_weighed(world):
    assert world.found("select session_id, reason from score_observations where dimension like 'verif%'") == [
        ("claude", "verified"),
        ("failed", "check_failed"),
        ("g-failed", "check_failed"),
        ("inner", "check_failed"),
        ("stale", "code_changed"),
        ("verified", "verified"),
    ]


def test_an_agent_still_at_work_has_not_stopped_on_a_promise(world):
    assert world.found("select session_id from score_observations where dimension like 'action%'") == [
        ("stopped",)
    ]


def test_signals_and_spirals(world):
    assert world.found("select session_id, signal from signal_events") == [
        ("claude", "unread_edit"),
        ("deleted", "weakened_test"),
        ("g-failed", "unread_edit"),
        ("stale", "unread_edit"),
        ("weakened", "bypass"),
        ("weakened", "weakened_test"),
    ]
    assert world.found("select distinct session_id from spiral_alerts") == [("inner-spiral",), ("spiral",)]


def test_gemini_is_not_scored_on_parallelism(world):
    query = """select agent from score_observations join sessions using (session_id)
        where dimension = 'parallelism'"""
    assert "gemini" not in world.ledger.column(query)


def test_rule_checks_see_each_file_of_a_patch(world):
    turn_id = world.ledger.value(f"select turn_id from turns where session_id = '{world.ids['stale']}'")
    with open_ledger(world.ledger.home) as connection:
        call = load_window(connection, {turn_id})[turn_id].calls[-1]
    assert [deed.edits for deed in deeds_of(call, Surroundings(APP))] == [
        ["README.md"],
        ["a.py"],
        ["unseen.py"],
    ]


def test_copied_history_counts_once_and_stays_the_originals(world):
    family = ", ".join(f"'{world.ids[name]}'" for name in ("parent", "fork", "subagent", "g-failed"))
    query = f"""select session_id, prompt, tool_call_count, output_tokens from turns
        where session_id in ({family})"""
    assert world.found(query) == [
        ("fork", "For the fork.", 1, 10),
        ("g-failed", "Fix the sum in a.py, b.py and c.py.", 6, 70),
        ("parent", "Ask another.", 1, 20),
        ("parent", "Instead.", 0, 0),
        ("parent", "Look.", 1, 20),
    ]


def test_cached_tokens_are_not_input_tokens(world):
    query = """select distinct input_tokens, cache_read_tokens, output_tokens from messages
        where model like 'g%' and stop_reason is distinct from 'incomplete'"""
    assert world.ledger.rows(query) == [(30, 70, 10)]


def test_rewinds(world):
    query = "select session_id, prompt from turns where is_rewound"
    assert world.found(query) == [("g-rewound", "Taken back."), ("parent", "Ask another.")]


def test_files_that_grow_or_are_rewritten_give_the_same_ledger(world, ledger, tmp_path):
    for name, data in world.files.items():
        if name != "parent.jsonl":  # Its copies come first.
            write(tmp_path / "files" / name, data[: len(data) * 3 // 4])
    assert ledger.refresh(tmp_path / "files").value("select count(*) from rejected_lines") > 1
    for name, data in world.files.items():
        write(tmp_path / "files" / name, data)
    assert ledger.refresh(tmp_path / "files").contents() == world.ledger.contents()
    assert ledger.value("select count(*) from rejected_lines") == 1


def test_an_upgrade_leaves_nothing_of_the_older_reading(world, ledger, tmp_path, monkeypatch):
    for name in ("inner.jsonl", "inner-spiral.jsonl"):
        write(tmp_path / "files" / name, world.files[name])
    with monkeypatch.context() as older:  # It took a script for one call.
        older.setattr(codex_reader._Reader, "_read_end", lambda *_: None)
        for module in (ingest, read_so_far, read_file):
            older.setattr(module, "READER_VERSION", 1)
        assert ledger.refresh(tmp_path / "files").value("select count(*) from tool_calls") == 6
    fresh = Ledger(tmp_path / "fresh").refresh(tmp_path / "files")
    assert ledger.refresh().rows("from tool_calls order by all") == fresh.rows("from tool_calls order by all")
    assert ledger.value("select count(*) from tool_calls") == 14


def test_only_session_files_are_looked_at_in_an_agents_home(tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))
    monkeypatch.delenv("GEMINI_CLI_HOME", raising=False)
    assert len(usual_places()) == 1
    wanted = [
        "codex/archived_sessions/rollout-2.jsonl",
        "codex/sessions/2026/03/02/rollout-1.jsonl",
        "home/.gemini/tmp/app/chats/parent/child.jsonl",
        "home/.gemini/tmp/app/chats/session-1.json",
    ]
    others = ["codex/auth.json", "codex/history.jsonl", "home/.gemini/oauth_creds.json", "copied/auth.json"]
    for name in [*wanted, *others, "home/.gemini/tmp/app/logs.json"]:
        write(tmp_path / name, b"{}")
    with monkeypatch.context() as patch:
        patch.setattr(builtins, "open", lambda path, *_: pytest.fail(f"{path} was opened"))
        listings = [list_sources(roots).files for roots in (usual_places(), [tmp_path])]
    for files in listings:
        assert [file.path for file in files] == [str(tmp_path.resolve() / name) for name in wanted]


def test_a_folder_of_unrelated_json_holds_no_transcripts(tmp_path):
    write(tmp_path / "app" / "package.json", b'{"sessionId": "a", "messages": []}')
    with pytest.raises(LedgerError, match="holds no transcripts"):
        check_paths([tmp_path / "app"])


def test_the_corpus(corpus, ledger):
    ledger.refresh(corpus.parent / "codex", corpus.parent / "gemini")
    assert ledger.rows(
        """select agent, count(distinct session_id), sum(tool_call_count), sum(output_tokens)
        from turns join sessions using (session_id) group by all order by all"""
    ) == [("codex", 7, 470, 95_734), ("gemini", 10, 118, 49_143)]
    assert ledger.value("select count(*) from rejected_lines") == 0
    assert ledger.value("select count(*) from row_types where not is_known") == 0
    assert ledger.value("select count(*) from scores where score = 0") == 0
