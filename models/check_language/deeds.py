"""What a call does, in terms that hold for any agent: the commands it runs, and the paths it touches."""

from __future__ import annotations

import posixpath

from beast_ledger.models.transcript.excerpts import word_set
from beast_ledger.models.transcript.projects import within
from beast_ledger.models.transcript.tools import parts_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from beast_ledger.models.reading.commands import Effect
    from beast_ledger.models.transcript.turn import Call

# Unlike `uv run` or `docker exec`, these leave the command the same command, run in the same place.
_SEE_THROUGH = word_set(
    "command env time nice nohup sudo doas exec timeout gtimeout xargs cross-env rtk eval find npx bunx pnpx"
)
_CLIENTS_OWN = ("/.claude/projects/", "/.claude/plans/")  # Its memory and plans are no part of a project.
_SCRATCH = ("/tmp/", "/temp/", "/var/folders/", "/.claude/", "/.codex/", "/.gemini/", "worktree")
_PUSH_VALUES = ("-o", "--push-option", "--repo", "--receive-pack", "--exec")


class Surroundings:
    """What is known beyond the calls. Here, only what a transcript tells; a hook can look at the disk."""

    def __init__(self, root: str, check_commands: tuple[str, ...] = (), is_everywhere: bool = False) -> None:
        self.root = normal_path(root)
        self.check_commands = check_commands
        self.is_everywhere = is_everywhere  # Commands count in any folder.
        self.branch: str | None = None  # Of the root, as far as it has been followed.

    def branch_in(self, folder: str) -> str | None:
        inner = within(folder, self.root)
        return self.branch if inner is not None and "worktree" not in inner else None

    def exists(self, path: str, call: Call) -> bool | None:
        """Whether a file was there before a call wrote it. The path is from the root."""
        if call.kind == "edit" and call.outcome == "ok":
            return not call.result.startswith("File created")
        return None

    def text_of(self, path: str) -> str | None:
        return None


class Deed:
    """One simple command of a shell call, or the whole of another call. Paths are from the project's root."""

    effect: Effect | None = None
    is_inside: bool | None = True  # Done in the project. None after a `cd` to a variable.
    forms: Sequence[list[str]] = ()  # As typed, then with each wrapper taken off.
    plain_forms = 0  # How many of those lie under no wrapper that changes their meaning.
    reads: Sequence[str] = ()
    edits: Sequence[str] = ()
    removes: Sequence[str] = ()
    stages: Sequence[str] = ()  # Named to `git add` or `git commit`.
    kinds: frozenset[str] = frozenset()  # Of check.
    after = ""  # The shell's operator before it.
    _folder = ""
    _switched_to: str | None = None  # By an earlier command of the line. "" if that is unknown.

    def __init__(self, call: Call, around: Surroundings) -> None:
        self.call = call
        self._around = around

    def is_new(self, path: str) -> bool | None:
        if self.call.kind == "edit" and (self.call.input.get("is_new") or self._replacements):
            return bool(self.call.input.get("is_new"))
        exists = self._around.exists(path, self.call)
        return None if exists is None else not exists

    @property
    def _replacements(self) -> list[tuple[str, str]]:
        edits = self.call.input.get("edits")
        parts = edits if isinstance(edits, list) else [self.call.input]
        pairs = ((part.get("old_string"), part.get("new_string")) for part in parts if isinstance(part, dict))
        return [(old, new) for old, new in pairs if isinstance(old, str) and isinstance(new, str)]

    @property
    def _substitutions(self) -> list[tuple[str, str]]:
        scripts = self.effect.operands if self.effect and self.effect.program in ("sed", "perl") else ()
        parts = (script.split(script[1]) for script in scripts if script[:1] == "s" and script[2:])
        return [(each[1].replace("\\", ""), each[2]) for each in parts if len(each) == 4]

    @property
    def new_text(self) -> str:
        """What it writes to `edits`."""
        if effect := self.effect:
            printed = effect.operands if effect.program in ("echo", "printf") else ()
            return "\n".join([effect.heredoc, *printed, *(new for _, new in self._substitutions)])
        whole = self.call.argument("content") or self.call.argument("new_source")
        return whole or "\n".join(new for _, new in self._replacements)

    @property
    def old_text(self) -> str | None:
        """What that takes the place of, if it is known."""
        if pairs := self._replacements or self._substitutions:
            return "\n".join(old for old, _ in pairs)
        if ">>" in self.call.command or not self.edits or self.is_new(self.edits[0]):
            return ""
        return self._around.text_of(self.edits[0])

    @property
    def edits_elsewhere(self) -> bool:
        """With a file tool, in neither the project, the session's folder nor a scratch one."""
        if self.call.kind != "edit" or self.edits or not self.call.path:
            return False
        folder = f"{self._folder}/"
        is_at_home = within(folder, normal_path(self.call.cwd or self._around.root)) is not None
        return not is_at_home and not any(name in folder.lower() for name in _SCRATCH)

    @property
    def branches(self) -> list[str] | None:
        """Those that a push goes to, or else the one that it is done on. None if unknown."""
        current = self._around.branch_in(self._folder) if self._switched_to is None else self._switched_to
        if self.effect and self.effect.git == "commit":
            current = branch_committed_to(self.call.result) or current
        named = _pushed_to(self.effect.words) if self.effect and self.effect.git == "push" else ["HEAD"]
        branches = [current if name == "HEAD" else name for name in named]
        return [each for each in branches if each] if all(branches) else None


def normal_path(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


def _has_drive(path: str) -> bool:
    return path[1:3] == ":/" and path[0].isalpha()


def resolved(path: str, folder: str) -> str:
    path = path.replace("\\", "/")
    if _has_drive(folder) and path[:1] == "/" and path[1:2].isalpha() and path[2:3] in ("", "/"):
        path = f"{path[1]}:/{path[3:]}"  # As Git Bash spells it.
    return normal_path(path if path.startswith(("/", "~", "$")) or _has_drive(path) else f"{folder}/{path}")


def deeds_of(call: Call, around: Surroundings) -> list[Deed]:
    return [
        deed
        for part in parts_of(call)
        for deed in (_of_commands(part, around) if part.kind == "shell" else [_of_tool(part, around)])
    ]


def recorded_deeds(call: Call, around: Surroundings) -> list[Deed]:
    """The same for the next call of a transcript, following it from branch to branch."""
    deeds = deeds_of(call, around)
    for deed in deeds:
        if deed._switched_to is None:
            deed._switched_to = around.branch_in(deed._folder) or ""
    for deed in deeds:
        if (
            deed.effect
            and (target := _branch_switched_to(deed.effect)) is not None
            and call.outcome != "refused"
        ):
            is_sure = call.outcome == "ok" and around.branch_in(deed._folder) == around.branch
            around.branch = target if is_sure and target else None
    return deeds


def _paths(names: Iterable[str], folder: str, root: str) -> list[str]:
    named = (resolved(name.replace("$ROOT", root), folder) for name in names if name != "*")
    kept = (name for name in dict.fromkeys(named) if not any(folder in name for folder in _CLIENTS_OWN))
    return [path for name in kept if (path := within(name, root))]


def _of_tool(call: Call, around: Surroundings) -> Deed:
    deed, start = Deed(call, around), normal_path(call.cwd or around.root)
    named = _paths([call.path] if call.path else [], start, around.root)
    deed._folder = posixpath.dirname(resolved(call.path, start)) if call.path else start
    if call.kind == "read":
        deed.reads = named
    elif call.kind == "edit":
        deed.edits, deed.removes = named, named if "is_deleted" in call.input else ()
    elif call.kind in ("mcp", "poll"):
        from beast_ledger.models.reading.commands.calls import check_kinds

        deed.kinds = check_kinds(call, around.check_commands)
    return deed


def _of_commands(call: Call, around: Surroundings) -> list[Deed]:
    from beast_ledger.models.reading.commands import effects_of_call

    root, start = around.root, normal_path(call.cwd or around.root)
    deeds, switched_to = [], None
    for effect in effects_of_call(call, around.check_commands):
        deed, folder = Deed(call, around), resolved(effect.folder.replace("$ROOT", root), start)
        deed.effect, deed.kinds, deed.after = effect, effect.kinds, effect.after
        deed._folder, deed._switched_to = folder, switched_to
        deed.is_inside = None if "$" in folder else around.is_everywhere or within(folder, root) is not None
        deed.forms, deed.plain_forms = _forms(effect)
        deed.reads, deed.removes = _paths(effect.reads, folder, root), _paths(effect.removes, folder, root)
        deed.edits = _paths(written_by(effect), folder, root)
        if effect.program == "git":
            deed.stages = _paths(_staged(effect.words), folder, root)
        if (target := _branch_switched_to(effect)) is not None:
            switched_to = target
        deeds.append(deed)
    return deeds


def written_by(effect: Effect) -> list[str]:
    """To restore a file is to undo an edit."""
    touched = effect.operands if effect.program in ("touch", "truncate") else ()
    return [*effect.outputs, *touched, *(() if effect.git else effect.writes)]


def _branch_switched_to(effect: Effect) -> str | None:
    """None if it stays on its branch, and "" if it goes to one that we cannot name."""
    if effect.git in ("switch", "branch"):
        return "" if effect.git_target == "-" or "$" in effect.git_target else effect.git_target
    is_moved = effect.git == "land" or effect.words[1:3] in (
        ["pr", "checkout"],
        ["branch", "-m"],
        ["branch", "-M"],
    )
    return "" if is_moved or (effect.program == "git" and "init" in effect.words[:4]) else None


def _git_operands(words: list[str], verb: str, with_values: tuple[str, ...]) -> list[str]:
    rest = words[words.index(verb) :]
    pairs = zip(rest, rest[1:], strict=False)  # noqa: RUF007
    return [word for before, word in pairs if word[:1] != "-" and before not in with_values]


def _staged(words: list[str]) -> list[str]:
    verb = next((word for word in words[1:6] if word in ("add", "commit", "stash", "worktree", "remote")), "")
    if verb not in ("add", "commit") or "--dry-run" in words:
        return []
    with_values = (
        *(word for word in words if word[:1] == "-" and word[-1] in "mFC"),
        "--message",
        "--author",
    )
    return _git_operands(words, verb, with_values)


def _pushed_to(words: list[str]) -> list[str]:
    refs = _git_operands(words, "push", _PUSH_VALUES)[1:]
    if "--all" in words or "--mirror" in words:
        return ["main", "master", "HEAD"]
    names = [ref.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/") for ref in refs]
    return ["" if "$" in name else name for name in names] or ([] if "--tags" in words else ["HEAD"])


def branch_committed_to(output: str) -> str:
    """From git's own `[main 1a2b3c4] Subject`."""
    for line in output.split("\n"):
        words = line[1:].partition("] ")[0].split() if line[:1] == "[" and "] " in line else []
        if 2 <= len(words) <= 3 and len(words[-1]) >= 7 and not words[-1].strip("0123456789abcdef"):
            return words[0]
    return ""


def _forms(effect: Effect) -> tuple[list[list[str]], int]:
    forms = [form for form in effect.forms if form]
    if effect.program == "git" and effect.heredoc:  # It holds the commit message.
        forms[-1] = [*forms[-1], effect.heredoc]
    changing = (number for number, form in enumerate(forms, 1) if not _is_see_through(form[0]))
    return forms, next(changing, len(forms))


def _is_see_through(word: str) -> bool:
    from beast_ledger.models.reading.commands.wrappers import INTERPRETERS, SHELLS, program_name

    program = program_name(word)
    return program in _SEE_THROUGH or program in SHELLS or (program in INTERPRETERS and word.isalnum())
