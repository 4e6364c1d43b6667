"""Checks each link from the client's settings to text in the model's context, and names the fix."""

import json
import os
import shlex
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from beast_ledger import LedgerError
from beast_ledger.hooks import files
from beast_ledger.hooks.clients import CLAUDE_CODE
from beast_ledger.hooks.entry import STAND_DOWN
from beast_ledger.hooks.plugin import is_in_settings
from beast_ledger.hooks.run import is_set
from beast_ledger.hooks.snapshot import read_snapshot, settings_stamps
from beast_ledger.integration import entries, trust
from beast_ledger.integration.clients import CLIENTS
from beast_ledger.integration.plugin import cached_copies, enabled_plugin
from beast_ledger.integration.plugin_files import HOOKS, hooks_text
from beast_ledger.integration.scopes import SCOPES, find_scope, read_installs, scopes_to_search
from beast_ledger.integration.settings_file import SettingsFile
from beast_ledger.integration.skill import Skill
from beast_ledger.pipelines.core.config import load_config
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.features.live.health import SEE_DOCTOR, past_faults
from beast_ledger.pipelines.features.rules.client_state import state_file
from beast_ledger.pipelines.features.rules.hook_settings import read_settings
from beast_ledger.pipelines.features.upkeep.status import gather_status
from beast_ledger.pipelines.sources.discovery import default_transcript_folder, list_sources
from beast_ledger.pipelines.warehouse.reader import open_ledger, records
from beast_ledger.reports.shared.text import counted

_INSTALL = "Run `beast install`."
_REFRESH = "Run `beast refresh`."
_PROBE_SESSION = "beast-doctor"
_LATEST_NUDGES = 5


class Link(NamedTuple):
    name: str
    state: Literal["ok", "note", "broken"]
    found: str
    fix: str = ""


def examine(home: Home) -> list[Link]:
    commands: dict[str, str] = {}  # Each installed command, and how to install it afresh.
    links = [*_settings(home, commands), *_misplaced_servers()]
    if commands:
        links += [*(_probe(home, *each) for each in commands.items()), _recording(home)]
    try:
        links += [*_switches(home), *_ledger(home), *_snapshot(home), _delivery(home)]
    except LedgerError as error:
        links.append(Link("ledger", "broken", str(error)))
    return links


def _settings(home: Home, commands: dict[str, str]) -> Iterator[Link]:
    in_force = {find_scope(name).settings for name in SCOPES}
    for scope in scopes_to_search(home):
        try:
            settings = SettingsFile(scope.settings, scope.agent)
            ours = entries.our_hooks(settings)
            untrusted = ours and scope.agent != CLAUDE_CODE and trust.obstacle(scope.agent, settings, ours)
        except LedgerError as error:
            yield Link("settings", "broken", str(error))
            continue
        reinstall = _reinstall(scope.settings, ours, scope.agent)
        commands |= dict.fromkeys((hook.command for hook in ours), reinstall)
        missing = [
            event for event in CLIENTS[scope.agent].fields if event not in {hook.event for hook in ours}
        ]
        if ours and missing:
            yield Link(
                "settings", "broken", f"{scope.settings} has no hook on {', '.join(missing)}.", reinstall
            )
        elif ours:
            is_observing = entries.OBSERVE_ONLY in ours[0].command
            yield Link("settings", "ok", f"{scope.settings}{' (observe only)' if is_observing else ''}")
        if untrusted:  # Gemini's is by folder, and this may be no project.
            yield Link("trust", "note" if "this folder" in untrusted[0] else "broken", *untrusted)
        elif ours and scope.agent != CLAUDE_CODE:
            yield Link("trust", "ok", f"{CLIENTS[scope.agent].title} will run them.")
        if settings.get("disableAllHooks") and (ours or scope.settings in in_force):
            yield Link("settings", "broken", f"{scope.settings} sets disableAllHooks.", "Remove that key.")
        skill = Skill(home, scope)
        if ours and skill.is_ours and not skill.is_current:
            yield Link("skill", "note", f"{skill.path} is out of date.", reinstall)
        if legacy := entries.legacy_hooks(settings):
            found = f"{scope.settings} also runs {counted(len(legacy), 'hook')} of beast-mode or autohealth."
            yield Link("settings", "note", found, "`beast install --disable-legacy` removes them.")
    if key := enabled_plugin():
        yield from _plugin(home, key, commands)
    elif not commands:
        yield Link("settings", "broken", "No settings file holds our hooks.", _INSTALL)


def _plugin(home: Home, key: str, commands: dict[str, str]) -> Iterator[Link]:
    if is_in_settings("SessionStart"):
        yield Link("plugin", "ok", f"{key} is on. Its hooks give way to those in the settings.")
    elif not (home.launcher.exists() and home.interpreter.exists()):
        fix = "Start a new session, with `beast` on PATH. Or run `beast install`."
        yield Link("plugin", "broken", f"{key} is on, but has not yet found this package.", fix)
    else:
        python = os.fsdecode(home.interpreter.read_bytes()).partition("\n")[0]
        words = [python, "-I", "-S", home.launcher.as_posix()]
        commands.setdefault(shlex.join(words), "Start a new session, with `beast` on PATH.")
        yield Link("plugin", "ok", f"{key} is on.")
    if any(read_settings(copy / HOOKS) != json.loads(hooks_text()) for copy in cached_copies(key)):
        fix = f"Upgrade the older: `claude plugin update {key}`, or the package."
        yield Link("plugin", "note", "Its hooks are not those of this version of the package.", fix)


def _misplaced_servers() -> Iterator[Link]:
    try:
        state = entries.servers_in(state_file())
        for place, right in entries.misplaced_servers(state).items() if state else ():
            found = f"The server is registered for {place[1]}, but the client looks under {right[1]}."
            settings = Path(place[1], ".claude", "settings.local.json")
            yield Link(
                "mcp", "broken", found, _reinstall(settings, entries.our_hooks(SettingsFile(settings)))
            )
    except LedgerError as error:
        yield Link("mcp", "broken", str(error))


def _reinstall(settings: Path, ours: list[entries.Hook], agent: str = CLAUDE_CODE) -> str:
    """The command that mends an install and keeps the user's choices."""
    flags = f" {entries.OBSERVE_ONLY}" if any(entries.OBSERVE_ONLY in hook.command for hook in ours) else ""
    flags += f" --agent {agent}" * (agent != CLAUDE_CODE)
    if settings == find_scope("user", agent).settings:
        return f"Run `beast install{flags}`."
    scope = "local" if settings.name == "settings.local.json" else "project"
    return f"Run `beast install --scope {scope}{flags}` in {settings.parents[1]}."


def _probe(home: Home, command: str, reinstall: str) -> Link:
    """Run the installed command on an event that does nothing but record."""
    words = shlex.split(command.removesuffix(" || true"))
    launcher = next((Path(word) for word in words if word.endswith(home.launcher.name)), home.launcher)
    if os.path.realpath(launcher) != os.path.realpath(home.launcher):
        return Link(
            "hook",
            "broken",
            f"The hooks use another home, {launcher.parent}.",
            f"Set BEAST_HOME to it. Or: {reinstall}",
        )
    if missing := [path for path in (words[0], launcher) if not os.path.exists(path)]:
        return Link("hook", "broken", f"{missing[0]} no longer exists.", reinstall)
    raw_file = Path(files.session_file(str(home.root), _PROBE_SESSION))
    payload = json.dumps({"hook_event_name": "PreCompact", "session_id": _PROBE_SESSION})
    environment = {name: value for name, value in os.environ.items() if name not in STAND_DOWN}
    started = time.perf_counter()
    try:
        done = subprocess.run(
            words, input=payload, capture_output=True, errors="replace", timeout=10, env=environment
        )
        complaint = done.stderr.strip().rpartition("\n")[2]
    except (OSError, subprocess.TimeoutExpired) as error:
        complaint = str(error)
    milliseconds = (time.perf_counter() - started) * 1000
    has_recorded = raw_file.is_file() and raw_file.stat().st_size > 0
    if raw_file.is_file():
        raw_file.unlink()
    if complaint:
        return Link("hook", "broken", f"It cannot start: {complaint}", reinstall)
    if not has_recorded:
        return Link(
            "hook",
            "broken",
            f"It ran, but could not write in {home.raw_hooks}.",
            "Check free space and permissions.",
        )
    whose = f" for {CLIENTS[name].title}" if (name := words[-1]) in CLIENTS else ""
    return Link("hook", "ok", f"Runs and records{whose}, in {milliseconds:.0f} ms.")


def _recording(home: Home) -> Link:
    since = min((each.installed_at for each in read_installs(home).values()), default=time.time())
    if last := max((path.stat().st_mtime for path in home.raw_hooks.glob("*.jsonl")), default=0):
        found = f"The client last ran a hook at {time.strftime('%Y-%m-%d %H:%M', time.localtime(last))}."
    else:
        found = "The client has not run a hook yet."
    is_in_claude = enabled_plugin() or any(each.agent == CLAUDE_CODE for each in read_installs(home).values())
    transcripts = list_sources([default_transcript_folder()]).files if is_in_claude else []
    newest = max((os.path.getmtime(file.path) for file in transcripts), default=0)
    if newest > max(last, since) + 600:
        fix = "Restart open sessions, and check that `/hooks` lists ours. Other projects need the user scope."
        return Link("client", "note", f"{found} Sessions have run since.", fix)
    return Link("client", "ok", found) if last else Link("client", "note", found, "Start a new session.")


def _switches(home: Home) -> Iterator[Link]:
    if home.paused.exists():
        yield Link("switches", "note", "All feedback is paused.", "Run `beast resume`.")
    for variable in filter(is_set, STAND_DOWN):
        yield Link(
            "switches",
            "note",
            f"{variable} is set, so hooks started from this shell do nothing.",
            "Unset it.",
        )
    if not load_config(home).background.enabled:
        yield Link(
            "switches", "note", "Automatic refreshes are off.", "Set `background.enabled` in config.yaml."
        )


def _ledger(home: Home) -> Iterator[Link]:
    status = gather_status(Context(home, load_config(home)))
    past = past_faults(home)
    for problem in status.problems:
        found = problem.removesuffix(SEE_DOCTOR)
        yield (
            Link("faults", "note", found, "This clears after a day.")
            if problem in past
            else Link("status", "broken", found)
        )
    if status.has_ledger:
        yield Link(
            "ledger",
            "ok",
            f"{counted(status.turns, 'turn')}; {counted(status.files_waiting, 'file')} waiting.",
        )
    else:
        yield Link("ledger", "broken", "There is none.", _REFRESH)


def _snapshot(home: Home) -> Iterator[Link]:
    snapshot = read_snapshot(str(home.root))
    if snapshot is None:
        yield Link("snapshot", "broken", f"{home.snapshot} is missing or damaged.", _REFRESH)
    elif snapshot["expires_at"] < time.time():
        yield Link("snapshot", "broken", "It is older than its window, so no drift is shown.", _REFRESH)
    elif snapshot["stamps"] != settings_stamps(str(home.root)):
        yield Link("snapshot", "note", "Your settings have changed since it was made.", _REFRESH)
    else:
        drift = (
            "has drift to show" if snapshot["drift"] else "has no drift to show: no fault is common enough"
        )
        yield Link("snapshot", "ok", f"It is current, and {drift}.")


def _delivery(home: Home) -> Link:
    if not home.ledger.exists():
        return Link("delivery", "note", "Nothing to check yet.")
    with open_ledger(home) as connection:
        # The transcript lags the hooks, so only what it has since gone past can be judged.
        latest = records(
            connection,
            f"""select is_delivered from nudges inner join sessions using (session_id)
            where is_delivered or occurred_at < ended_at order by occurred_at desc limit {_LATEST_NUDGES}""",
        )
    if not latest:
        return Link("delivery", "note", "Nothing has been said yet, as of the last refresh.")
    count = sum(row["is_delivered"] for row in latest)
    found = f"{count} of the last {len(latest)} things said are in the transcripts."
    if count:
        return Link("delivery", "ok", found)
    return Link(
        "delivery",
        "broken",
        found,
        "The client may have changed how hooks speak. Upgrade it and beast-ledger.",
    )
