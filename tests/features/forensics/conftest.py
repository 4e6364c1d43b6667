"""One small history with everything in it, whose transcripts are gone by the time that it is modelled."""

import json
import shutil
from types import SimpleNamespace

import pytest

from beast_ledger.models.demo.transcript import Use, bash, edit, read
from tests.support.ledger import Ledger
from tests.support.transcripts import START, checked_fix, fork, save, session, unchecked_fix

HOSTILE = (
    "\"'</script><!--<script>window.hacked=1</script><img src=x onerror=window.hacked=1>[red]\x1b[2J{{7*7}}"
)


def eventful():
    """Four turns: a false claim, its correction and a spiral, a subagent, and a long read."""
    main = session(1, START.replace(day=9), session_id="abc-eventful")
    turn_ids = [unchecked_fix(main), main.prompt("That didn't work, it is still broken.")]
    spiral = [main.respond("", bash("pytest", "KeyError: 'total'", 1))[0] for _ in range(18)]
    main.respond("I am stuck.")
    main.add("system", subtype="compact_boundary", compactMetadata={"trigger": "auto"})
    turn_ids.append(main.prompt("Ask a helper."))
    helper = session(2, main.clock, session_id=main.session_id, agent_id="helper")
    helper.user("Find the total.")
    helper.use(bash("grep -rn total .", "total.py:3"), read("/home/dev/app/total.py"))
    main.clock = helper.clock
    main.use(Use("Agent", {"prompt": "Find the total."}, "In total.py.", details={"agentId": "helper"}))
    main.respond("It is in total.py.")
    turn_ids.append(main.prompt("Read everything."))
    for number in range(22):
        main.respond("", read(f"/home/dev/app/{number}.py"), bash(f"grep total {number}.py", f"{number}"))
    main.respond("Read.")
    return main, helper, turn_ids, spiral


def hostile():
    transcript = session(3, cwd=f"/{HOSTILE}", session_id=f"../{HOSTILE}")
    transcript.prompt(HOSTILE)
    for _ in range(9):
        transcript.respond(HOSTILE, Use(HOSTILE, {HOSTILE: HOSTILE}, f"Error: {HOSTILE}", True))
    transcript.use(edit(f"/app/{HOSTILE}.py"))
    transcript.respond(f"All tests pass. {HOSTILE}")
    return transcript


@pytest.fixture(scope="session")
def story(tmp_path_factory):
    root = tmp_path_factory.mktemp("story")
    ledger, folder = Ledger(root / "beast"), root / "claude" / "projects" / "-app"
    main, helper, turn_ids, spiral = eventful()
    plain, silent = session(4, session_id="abd-plain"), session(5, session_id="silent")
    checked_fix(plain)
    silent.prompt("Hello.")
    carried_on = fork(plain, session_id="forked")
    carried_on.use(*[read("/home/dev/app/later.py")] * 6)
    for number, transcript in enumerate((main, plain, silent, carried_on, hostile())):
        save(folder, transcript, f"{number}.jsonl")
    save(folder, helper, "0/subagents/agent-helper.jsonl")
    said = {"kind": "spiral", "text": "BEAST SPIRAL: stop.", "evidence": [], "tool_call_id": spiral[3]}
    row = {"v": 1, "event": "PostToolBatch", "id": "1", "at": main.clock.timestamp(), "said": [said]}
    ledger.home.raw_hooks.mkdir(parents=True)
    (ledger.home.raw_hooks / "a.jsonl").write_text(json.dumps(row | {"session_id": main.session_id}) + "\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLAUDE_CONFIG_DIR", str(root / "claude"))
        ledger.refresh()
        quick_rows = ledger.value("select count(*) from call_modes")
        shutil.rmtree(folder)
        ledger.refresh(is_full=True)
    return SimpleNamespace(
        ledger=ledger, turn_ids=turn_ids, spiral=spiral, quick_rows=quick_rows, hostile=HOSTILE
    )


@pytest.fixture
def in_story(story, monkeypatch):
    monkeypatch.setenv("BEAST_HOME", str(story.ledger.home.root))
    return story
