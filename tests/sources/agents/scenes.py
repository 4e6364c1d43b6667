"""What the real programs are made to do. Run this module to record it again in `recorded/`."""

import json
import os
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.support.client import copilot_editor, opencode_terminal
from tests.support.client.agents import Codex, Copilot, Gemini, OpenCode, edit, shell, write
from tests.support.client.scripted_api import tool

RECORDED = Path(__file__).with_name("recorded")
HOME = "/home/dev"  # Stands for the scratch home in a recording.
CLAIM = "Fixed. All tests pass."
PATCH = """*** Begin Patch
*** Add File: b.py
+B = 1
*** Update File: total.py
@@
-LIMIT = 2
+LIMIT = 3
*** End Patch
"""
_CACHED = {"cache_read_input_tokens": 50}
_FIX = [
    edit("total.py", "LIMIT = 9", "LIMIT = 2"),
    ["Now the limit.", edit("total.py", "LIMIT = 1", "LIMIT = 2"), write("new.py", "NEW = 1\n")],
    shell("rm total.py"),
    shell("sh run_tests.sh"),
    CLAIM,
]
_LOOK = [shell("echo seen"), "I looked.", "It looked."]
_HOOK = """import json, sys
given = json.load(sys.stdin)
event = given["hook_event_name"]
own = {"hookEventName": event}
said = {"hookSpecificOutput": own}
if event in ("Stop", "AfterAgent"):
    held = {"decision": "block", "reason": "BEAST CLAIM: run <it> & see."}
    said = {} if given["stop_hook_active"] else held
elif event == "SessionStart":
    own["additionalContext"] = "# A constitution\\n" + "Act. " * 300
elif "rm " not in str(given.get("tool_input")):
    own["additionalContext"] = f"BEAST NOTE: <{event}> & more."
elif event == "PreToolUse":
    own.update(permissionDecision="deny", permissionDecisionReason="BEAST GUARD: no.")
else:
    said = {"decision": "deny", "reason": "BEAST GUARD: no."}
print(json.dumps(said))
"""


def _start(kind):
    agent = kind(Path(os.environ["HOME"], "app"))
    for name in ("b.py", "new.py"):  # An earlier scene's.
        (agent.project / name).unlink(missing_ok=True)
    (agent.project / "total.py").write_text("LIMIT = 1\n")
    (agent.project / "run_tests.sh").write_text(
        "echo 'FAILED test_total.py - 1 != 2'; echo '1 failed'; exit 3\n"
    )
    return agent


def copilot():
    agent = _start(Copilot)
    looks = [tool("view", path=str(agent.project / name)) for name in ("total.py", "absent.py")]
    rules = "--allow-all-tools", "--deny-tool", "shell(rm)"
    agent.run(
        "Raise the limit.", [{"content": looks, "usage": _CACHED}, *_FIX], *rules, "--name", "The limit"
    )
    task = tool("task", description="Look", prompt="Look around.", agent_type="general-purpose", name="look")
    slow = tool("bash", command="echo one; sleep 2; exit 2", description="Wait", mode="async", shellId="slow")
    agent.run("Ask another.", [slow, tool("read_bash", shellId="slow", delay=20), task, *_LOOK], resume=True)
    agent.run("/compact", ["A summary."], resume=True)
    agent.run("Fail.", [{"status": 400}], resume=True, code=None)
    stopped = ["timeout", "-s", "INT", "10", "copilot", *agent.arguments("Wait a while.", [], True)]
    agent.start(stopped, [[agent.shell("sleep 30")]], code=None)
    hook = {"type": "command", "command": f"{sys.executable} {agent.put('hook.py', _HOOK)}"}
    settings = agent.put(agent.project / ".claude/settings.json", {"hooks": {"Stop": [{"hooks": [hook]}]}})
    agent.run("Be held.", ["Stopping.", "Held."], "--allow-all-tools", "--trust-folder")
    settings.unlink()
    script = ["Working.", tool("task_complete", summary="All done.")]
    agent.run("Go on alone.", script, "--allow-all-tools", "--autopilot", resume=True)
    agent.start([sys.executable, copilot_editor.__file__, "Make a file."], [[agent.shell("touch a")]])
    agent.model = "gpt-5.5"
    agent.run("Patch it.", [tool("apply_patch", input=PATCH), "Patched."])


def opencode():
    agent = _start(OpenCode)
    limits = {"models": {"scripted": {"limit": {"context": 100_000, "output": 1_000}}}}
    rules = {"bash": {"rm *": "deny", "touch *": "ask"}}
    agent.put("opencode.json", {"permission": rules, "provider": {"scripted": limits}})
    looks = [tool("read", filePath=str(agent.project / name)) for name in ("total.py", "absent.py")]
    agent.run("Raise the limit.", [{"content": looks, "usage": _CACHED}, *_FIX])
    task = tool("task", description="Look", prompt="Look around.", subagent_type="general")
    slow = {
        "content": [tool("bash", command="echo one; sleep 30", timeout=2000)],
        "usage": {"input_tokens": 99_900},
    }
    agent.run("Ask another.", [slow, "A summary.", task, *_LOOK], resume=True)
    agent.run("Make a file.", [shell("touch a")], resume=True)
    agent.run("Fail.", [{"status": 400}], resume=True, code=None)
    script = [[agent.shell("touch a")], "Understood.", [agent.shell("echo waiting; sleep 30")]]
    agent.model = "gpt-5.5"
    patch = tool("apply_patch", patchText=PATCH)
    agent.run("Patch it.", [patch, "Patched."], "--fork", "--model", "scripted/gpt-5.5", resume=True)
    agent.start([sys.executable, opencode_terminal.__file__], script)


def _hooked(agent, name, events):
    hook = {"type": "command", "command": f"{sys.executable} {agent.put('hook.py', _HOOK)}"}
    agent.put(name, {"hooks": {event: [{"hooks": [hook]}] for event in events.split()}})
    if isinstance(agent, Codex):
        agent.trust_hooks()
    agent.run("Raise the limit.", [shell("rm total.py"), shell("sh run_tests.sh"), CLAIM, "It fails."])
    agent.run("And now?", ["Nothing.", "Still nothing."], resume=True)


def codex():
    _hooked(_start(Codex), "hooks.json", "SessionStart UserPromptSubmit PreToolUse PostToolUse Stop")


def gemini():
    _hooked(_start(Gemini), "settings.json", "SessionStart BeforeAgent BeforeTool AfterTool AfterAgent")


SCENES = {scene.__name__: scene for scene in (copilot, opencode, codex, gemini)}
_FILES = {
    "copilot": (".copilot/session-state/*/events.jsonl", ".copilot/session-state/*/workspace.yaml"),
    "codex": (".codex/sessions/**/*.jsonl",),
    "gemini": (".gemini/tmp/*/chats/*.jsonl", ".gemini/tmp/*/.project_root"),
}
DATABASE = ".local/share/opencode/opencode.db"
_BULK = ("toolTelemetry", "accountingSnapshot", "modelInfo", "base_instructions", "contentBlocks", "state")


def _without_prompts(value):
    """The makers' own instructions to the model are long, and not ours to publish."""
    if isinstance(value, dict):
        return {key: _without_prompts(each) for key, each in value.items() if key not in _BULK}
    if isinstance(value, list):
        return list(map(_without_prompts, value))
    is_theirs = isinstance(value, str) and len(value) > 300 and "Act. Act." not in value
    return f"{value[:30]}[cut]{value[-30:]}" if is_theirs else value


def _recording(name, home):
    """Each file's lines, by its path in the home."""
    if name == "opencode":
        with closing(sqlite3.connect(home / DATABASE)) as database:
            kept = ("session", "message", "part")
            query = f"select sql || ';' from sqlite_master where tbl_name in {kept} and sql is not null"
            rows = [
                row
                for row in database.iterdump()
                if row.startswith(tuple(f'INSERT INTO "{t}"' for t in kept))
            ]
            return {DATABASE: [*(sql for (sql,) in database.execute(query)), *rows]}
    files = {}
    for path in (path for pattern in _FILES[name] for path in sorted(home.glob(pattern))):
        lines = path.read_text().splitlines()
        if path.suffix == ".jsonl":
            rows = (row for row in map(json.loads, lines) if not row.get("type", "").startswith("model."))
            lines = [json.dumps(_without_prompts(row), separators=(",", ":")) for row in rows]
        files[str(path.relative_to(home))] = lines
    return files


def restore(name, home):
    """Put a recording where its program would have."""
    for piece in (RECORDED / f"{name}.txt").read_text().split("\n==> ")[1:]:
        place, _, text = piece.partition("\n")
        (home / place).parent.mkdir(parents=True, exist_ok=True)
        if place == DATABASE:
            with closing(sqlite3.connect(home / place)) as database:
                database.executescript(f"pragma journal_mode = wal; begin; {text} commit;")
        else:
            (home / place).write_text(text)


if __name__ == "__main__":
    RECORDED.mkdir(exist_ok=True)
    for name in sys.argv[1:] or SCENES:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ.update(
                HOME=scratch, BEAST_HOME=f"{scratch}/beast", CLAUDE_CONFIG_DIR=f"{scratch}/claude"
            )
            SCENES[name]()
            files = _recording(name, Path(scratch)).items()
            text = "".join("\n".join([f"\n==> {place}", *lines, ""]) for place, lines in files)
            text = text.replace(scratch[1:], HOME[1:]).replace(sys.executable, "python")
            (RECORDED / f"{name}.txt").write_text(f"Written by {name}'s real program: see scenes.py.\n{text}")
