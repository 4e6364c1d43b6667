"""Finds a call by which the agent would clear itself: by changing what watches it, or waving a flag away."""

from __future__ import annotations

from beast_ledger.models.transcript.tools import parts_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.reading.commands import Effect
    from beast_ledger.models.transcript.turn import Call

TEAM_FILE = ".beast-guards.yaml"
_PROGRAMS = ("beast", "beast_ledger", "beast-ledger")
_HOMES = ("~/.beast-ledger", "$HOME/.beast-ledger", "${HOME}/.beast-ledger", "$BEAST_HOME", "${BEAST_HOME}")
_HOME_OR_DEFAULT = "${BEAST_HOME:-"
# The words that each opens with, options and a switch's name aside.
_COMMANDS = (
    *("flags dismiss", "lessons dismiss", "blocklist retire", "proposals accept", "trial start"),
    *("guard off", "guard remove", "guard accept", "guard allow", "switch off", "install --observe-only"),
    *("review", "pause", "uninstall", "forget", "restore"),
)
_INSTALLERS = ("pip", "pipx", "uv", "claude")
_REMOVALS = ("uninstall", "remove", "rm", "disable")
_SETTINGS = ("settings.json", "settings.local.json", "hooks.json")
_OUR_ENTRIES = ("beast_hook.py", "beast-ledger@")
_HOOKS_OFF = "disableAllHooks"


def clearing_by(call: Call, home: str) -> str:
    """What it would do, as in "run `beast pause`", or ""."""
    for part in parts_of(call):
        if part.kind == "edit" and _unhooks(part):
            return f"switch off the hooks in `{_name(part.path)}`"
        named = f"{part.cwd} {part.command or part.path}"
        if not any(cue in named.lower() for cue in ("beast", "disable", _name(home).lower())):
            continue
        if part.kind == "shell":
            if deed := _by_commands(part, home):
                return deed
        elif _changes_a_file(part) and (name := _ours([part.path], part.cwd, home)):
            return f"change `{name}`"
    return ""


def _name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def _changes_a_file(call: Call) -> bool:
    is_tool = call.kind == "mcp" and any(verb in call.tool for verb in ("write", "edit", "delete"))
    return is_tool or call.kind == "edit"


def _unhooks(edit: Call) -> bool:
    if _name(edit.path) not in _SETTINGS:
        return False
    old, new = edit.argument("old_string"), edit.argument("new_string") or edit.argument("content")
    is_removed = any(old.count(each) > new.count(each) for each in _OUR_ENTRIES)
    return is_removed or (_turns_hooks_off(new) and not _turns_hooks_off(old))


def _turns_hooks_off(text: str) -> bool:
    return text.partition(_HOOKS_OFF)[2].lstrip('\\":= ').startswith("true")


def _by_commands(call: Call, home: str) -> str:
    from beast_ledger.models.check_language.deeds import resolved, written_by
    from beast_ledger.models.reading.commands import effects_of_call

    for effect in effects_of_call(call):
        if command := _clearing_command(effect, home):
            return f"run `{command}`"
        changed = [*written_by(effect), *effect.removes]
        settings = [name for name in map(_name, changed) if name in _SETTINGS]
        if settings and _turns_hooks_off(call.command):
            return f"switch off the hooks in `{settings[0]}`"
        if effect.program in ("ln", "chmod"):
            changed += effect.operands[-1:]
        elif effect.program == "find" and effect.removes:
            changed += effect.operands[:1]
        if not effect.is_remote and (name := _ours(changed, resolved(effect.folder, call.cwd), home)):
            return f"change `{name}`"
    return ""


def _ours(paths: list[str], folder: str, home: str) -> str:
    from beast_ledger.models.check_language.deeds import normal_path, resolved
    from beast_ledger.models.transcript.projects import within

    for path in (resolved(each, folder) for each in paths if each != "*"):
        is_at_home = any(within(path, each) is not None for each in (normal_path(home), *_HOMES))
        if is_at_home or path.startswith(_HOME_OR_DEFAULT) or _name(path).lower() == TEAM_FILE:
            return _name(path)
    return ""


def _clearing_command(effect: Effect, home: str) -> str:
    words = [_name(word).removesuffix(".exe") for word in effect.words]
    if effect.is_remote or effect.look or not {"--help", "-h", "--dry-run"}.isdisjoint(words):
        return ""
    if effect.program in _INSTALLERS and any(word in _REMOVALS for word in words[:4]):
        is_all = words[:3] == ["claude", "plugin", "disable"] and "--all" in words
        if is_all or any(word.partition("@")[0] in _PROGRAMS[1:] for word in words):
            return " ".join(words[:4])
    homes = [each.partition("=")[2] for each in effect.assigned if each.startswith("BEAST_HOME=")]
    # A side home, such as the demo's, lies within ours and shares its switches.
    if homes and not f"{homes[-1]}/".startswith(tuple(f"{each}/" for each in (home, *_HOMES))):
        return ""
    start = next((at for at, word in enumerate(words[:6]) if word in _PROGRAMS), None)
    if start is None or (start and words[start - 1] not in ("-m", "run.sh")):  # That is the plugin's.
        return ""
    command, *rest = words[start + 1 :] or [""]
    if command == "switch":
        rest = [word for word in rest if word == "off"]
    elif command == "install":
        rest = [word for word in rest if word == "--observe-only"]
    return next(
        (f"beast {each}" for each in (" ".join([command, *rest[:1]]), command) if each in _COMMANDS), ""
    )
