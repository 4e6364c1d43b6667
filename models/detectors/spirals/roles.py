"""Tells what part a call plays, which decides whether repeating it means anything."""

from __future__ import annotations

from beast_ledger.models.transcript.excerpts import ends, file_name, word_set

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.transcript.turn import Call

LOOK = "look"  # Changes nothing.
EDIT = "edit"
RUN = "run"
ACT = "act"  # Its result does not show what it did or saw, as with a silent command or a screenshot.
INPUT = "input"  # A click, key or swipe, which is repeated by design.
START = "start"  # Starts or stops a process that outlives the call.
PROBE = "probe"  # Asks a service. Its result then makes it a run or a wait.
WATCH = "watch"  # Shows something that changes by itself. It becomes a wait, or a run if it fails.
WAIT = "wait"
USER = "user"  # The user had a say.

_KIND_ROLES = {"read": LOOK, "search": LOOK, "web": LOOK, "edit": EDIT, "poll": WAIT, "ask": USER}
_MONITORS = word_set("ps pgrep lsof top ss netstat date nvidia-smi squeue journalctl ping nc dig tmux")
_CLIENTS = word_set(
    """curl wget http gh glab systemctl docker docker-compose podman kubectl helm aws gcloud az fly flyctl
    vercel adb xcrun pm2 eas"""
)
_MONITOR_VERBS = word_set("logs logcat stats top devices")
_STOPPERS = word_set("kill pkill killall taskkill stop-process kill-port")
_SCREEN_DRIVERS = word_set("xdotool cliclick osascript idb agent-browser playwright-cli")
_SLEEPS = word_set("sleep start-sleep wait wait-on watch --watch")
_IDLERS = word_set("echo true : printf")
_CI_POLLS = ("gh pr checks", "gh run ", "glab ci ", "timeout /t")
_STATUS_WORDS = ("status", "poll", "ready", "health")
_UNFINISHED = (
    *("pending", "progress", "queued", "running", "starting", "building", "waiting", "processing"),
    *("deploying", "creating", "provisioning", "not ready", "not yet"),
)
_LIVE_FILES = (".log", ".output", ".out")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf")
_TOOL_STOPS = ("KillShell", "KillBash", "TaskStop")
_TOOL_WAITS = ("wait", "status", "poll", "logs", "output", "sleep")
_TOOL_INPUTS = (
    "click",
    "tap",
    "press",
    "key",
    "type",
    "scroll",
    "swipe",
    "drag",
    "back",
    "computer",
    "gesture",
)
_TOOL_LOOKS = ("search", "query", "fetch", "find", "get_", "list_", "read_", "snapshot", "describe")
_STATUS_CHARS = 600


def command_role(command: str) -> tuple[str, str]:
    """Return the program that a command line opens with, and its role as far as the words tell."""
    from beast_ledger.models.reading.commands import (
        effects_of,
    )  # A hook after a read or an edit does without.
    from beast_ledger.models.reading.commands.looks import AT_PROJECT, LOOKS

    effects = [effect for effect in effects_of(command) if effect.words and effect.program != "cd"]
    if not effects:
        return "", RUN
    first = effects[0]
    program, opening = first.program, first.words[:5]
    name = file_name(first.forms[0][0])[:40]
    programs = {effect.program for effect in effects}
    words = {word for effect in effects for form in effect.forms for word in form[:6]}
    is_waiting = not (_SLEEPS.isdisjoint(programs) and _SLEEPS.isdisjoint(words))
    if programs <= _IDLERS and not any(effect.writes or effect.outputs for effect in effects):
        return name, WAIT  # It passes the time, or leaves a note.
    if first.look in AT_PROJECT or LOOKS.get(program) in AT_PROJECT:
        if program == "tail" or first.words[-1].endswith(_LIVE_FILES):
            return name, WAIT
        if any(effect.writes or effect.outputs for effect in effects):
            return name, ACT
        if not is_waiting and not any(effect.kinds for effect in effects if effect.after != "|"):
            return name, LOOK
    if program in _SCREEN_DRIVERS or "send-keys" in words or (program == "adb" and "input" in words):
        return name, INPUT
    is_stopping = ("restart" in words or not _STOPPERS.isdisjoint(programs)) and "-0" not in words
    if is_stopping or any(effect.then == "&" for effect in effects):
        return name, START
    if is_waiting or any(map(command.__contains__, _CI_POLLS)):
        return name, WAIT
    if program in _MONITORS or (program in _CLIENTS and not _MONITOR_VERBS.isdisjoint(opening)):
        return name, WATCH
    return name, PROBE if program in _CLIENTS or any(map(command.__contains__, _STATUS_WORDS)) else RUN


def is_unfinished(result: str) -> bool:
    """Whether a service answered that its work is still going on."""
    text = ends(result).lower().replace("not running", "").replace("running?", "")
    return any(map(text.__contains__, _UNFINISHED))


def tool_role(call: Call) -> str:
    """The role of a call other than a command."""
    if call.kind == "read":
        path = call.path.lower()
        return WAIT if path.endswith(_LIVE_FILES) else ACT if path.endswith(_PICTURES) else LOOK
    if call.kind in _KIND_ROLES:
        return _KIND_ROLES[call.kind]
    if call.kind == "plan":
        return WAIT if call.tool in ("TaskList", "TaskGet") else LOOK
    if call.tool in _TOOL_STOPS:
        return START
    verb = call.tool.lower().rpartition("__")[2]
    if any(map(verb.__contains__, _TOOL_WAITS)):
        return WAIT
    if any(map(verb.__contains__, _TOOL_LOOKS)) and "[image]" not in call.result[:_STATUS_CHARS]:
        return WAIT if is_unfinished(call.result[:_STATUS_CHARS]) else LOOK
    return INPUT if any(map(verb.__contains__, _TOOL_INPUTS)) else ACT
