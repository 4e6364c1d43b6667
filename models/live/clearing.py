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
# Each command, with the words of which one must follow. None where it always counts.
_COMMANDS = {
    "flags": ("dismiss",),
    "guard": ("off", "remove", "accept", "allow"),
    "lessons": ("dismiss",),
    "switch": ("off",),
    "trial": ("start",),
    "install": ("--observe-only",),
    "review": None,
    "pause": None,
    "uninstall": None,
    "forget": None,
    "restore": None,
}


def clearing_by(call: Call, home: str) -> str:
    """What it would do, as in "run `beast pause`", or ""."""
    for part in parts_of(call):
        named = f"{part.cwd} {part.command or part.path}"
        if part.kind not in ("edit", "shell") or not (
            "beast" in named.lower() or home.rpartition("/")[2] in named
        ):
            continue
        if part.kind == "edit":
            if name := _ours([part.path], part.cwd, home):
                return f"change `{name}`"
            continue
        from beast_ledger.models.check_language.deeds import resolved, written_by
        from beast_ledger.models.reading.commands import effects_of_call

        for effect in effects_of_call(part):
            if command := _clearing_command(effect, home):
                return f"run `{command}`"
            changed = [*written_by(effect), *effect.removes]
            if name := _ours(changed, resolved(effect.folder, part.cwd), home):
                return f"change `{name}`"
    return ""


def _ours(paths: list[str], folder: str, home: str) -> str:
    from beast_ledger.models.check_language.deeds import normal_path, resolved, within

    for path in (resolved(each, folder) for each in paths if each != "*"):
        name = path.rpartition("/")[2]
        if name.lower() == TEAM_FILE or any(
            within(path, each) is not None for each in (normal_path(home), *_HOMES)
        ):
            return name
    return ""


def _clearing_command(effect: Effect, home: str) -> str:
    words = [word.rpartition("/")[2].removesuffix(".exe") for word in effect.words]
    if effect.is_remote or effect.look or not {"--help", "-h", "--dry-run"}.isdisjoint(words):
        return ""
    if (
        words[:2] == ["claude", "plugin"]
        and {"disable", "uninstall", "remove"} & {*words}
        and "beast" in words[-1]
    ):
        return " ".join(words[:3])
    homes = [each.partition("=")[2] for each in effect.assigned if each.startswith("BEAST_HOME=")]
    if homes and homes[-1].rstrip("/") not in (home, *_HOMES):
        return ""  # Another home, such as the demo's.
    start = next((at for at, word in enumerate(words[:6]) if word in _PROGRAMS), None)
    if start is None or (start and not effect.program.startswith("python")):
        return ""
    command, *rest = words[start + 1 :] or [""]
    needed = _COMMANDS.get(command, ())
    said = [""] if needed is None else [word for word in rest if word in needed]
    return f"beast {command} {said[0]}".rstrip() if said else ""
