"""Follows a line through its variables, folders, functions and wrappers, to the commands that run."""

from __future__ import annotations

from beast_ledger.models.reading.commands.effect import NOWHERE, Effect
from beast_ledger.models.reading.commands.looks import look_of, printed_files
from beast_ledger.models.reading.commands.syntax import is_assignment, parse
from beast_ledger.models.reading.commands.wrappers import REMOTE, program_name, wrapped
from beast_ledger.models.text.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.reading.commands.syntax import Command
    from beast_ledger.models.transcript.turn import Call

_VARIABLE = lazy(r"\$(?:(\w{1,40}+|[@*])|\{(\w{1,40}+|[@*])\})")
_HERE_STRING = lazy(r"""(?s)@["']\r?\n.*?(?:\n["']@|\Z)""")
_THE_ROOT = ("$(git rev-parse --show-toplevel)", "$CLAUDE_PROJECT_DIR", "${CLAUDE_PROJECT_DIR}")
_DECLARERS = ("export", "local", "declare", "readonly")
_MOST_LAYERS = 8
_MOST_VALUES = 12
_MOST_REPEATS = 400  # Of commands in functions, which could otherwise multiply without end.
_PATH_CHARS = 300

ROOT = "$ROOT"  # Stands for the project's root in a folder or a path.
MADE_FOLDER = "/tmp/made"  # Stands for what `mktemp` gives.

# Several detectors read each command. Not `lru_cache`: `functools` is slow for a hook to import.
_known: dict[tuple[str, tuple[str, ...]], tuple[Effect, ...]] = {}
_known_before = _known.copy()  # So that making room never drops the latest.
_MOST_KNOWN = 600


def effects_of(line: str, check_commands: tuple[str, ...] = ()) -> tuple[Effect, ...]:
    """What a command line does, in order. The result is shared among callers, who must not change it."""
    global _known, _known_before
    key = (line, check_commands)
    effects = _known.get(key) or _known_before.get(key)
    if effects is None:
        if len(_known) >= _MOST_KNOWN:
            _known, _known_before = {}, _known
        reader = _Reader(check_commands)
        reader.read(parse(line), [], "")
        effects = _known[key] = tuple(reader.effects)
    return effects


def effects_of_call(call: Call, check_commands: tuple[str, ...] = ()) -> tuple[Effect, ...]:
    line = call.command
    if call.tool == "PowerShell":  # Its escape character is the backtick.
        line = _HERE_STRING().sub("''", line).replace("`", "\\")
    return effects_of(line, check_commands) if line else ()


def joined(folder: str, path: str) -> str:
    """A path as seen from where `folder` is."""
    is_whole = path.startswith(("/", "~", "$", "\\")) or path[1:2] == ":"
    return path if is_whole or not folder else f"{folder.rstrip('/')}/{path.removeprefix('./')}"


def _substitutes(command: Command) -> bool:
    return any("$(" in word or "`" in word for word in command.assigned)


class _Reader:
    def __init__(self, check_commands: tuple[str, ...]) -> None:
        self.effects: list[Effect] = []
        self._check_commands = check_commands
        self._values: dict[str, list[str]] = {}
        self._exported: list[str] = []
        self._functions: dict[str, list[Command]] = {}
        self._repeats = 0

    def read(self, commands: list[Command], outer: list[list[str]], folder: str, function: str = "") -> None:
        """`outer` holds the wrappers that these commands run under."""
        visited: dict[tuple[int, ...], list[str]] = {(): [folder]}  # By subshell. The last is the current.
        for command in commands:
            if command.function != function:
                self._functions.setdefault(command.function, []).append(command)
                continue
            shell = command.shell
            if shell not in visited:
                parent = next(shell[:n] for n in range(len(shell), -1, -1) if shell[:n] in visited)
                visited[shell] = visited[parent][-1:]
            folders, words = visited[shell], self._expanded(command.words)
            if words[1:2] == ["="] and command.words[0][:1] == "$":  # An assignment in PowerShell.
                words = words[2:]
            self._note_variables(command, words)
            if words or command.outputs:
                self._run(command, [*outer, words], folders[-1])
            elif self.effects and self.effects[-1].is_captured and _substitutes(command):
                self.effects[-1].then = command.then  # A bare assignment passes on its substitution's status.
            if words and words[0] in ("cd", "pushd", "Set-Location"):
                wanted = words[-1] if words[1:] else "~"
                folders.append(
                    folders[-2:][0] if wanted == "-" else joined(folders[-1], wanted)[:_PATH_CHARS]
                )
            elif words == ["popd"] and folders[1:]:
                folders.pop()

    def _note_variables(self, command: Command, words: list[str]) -> None:
        if words[:1] == ["for"] and words[2:3] == ["in"]:
            self._values[words[1]] = [word[:_PATH_CHARS] for word in words[3 : 3 + _MOST_VALUES]]
        elif not words or words[0] in _DECLARERS:
            for word in filter(is_assignment, words[1:] or self._expanded(command.assigned)):
                name, _, value = word.partition("=")
                self._values[name] = [MADE_FOLDER if value.startswith("$(mktemp") else value[:_PATH_CHARS]]
                self._exported = [*self._exported[-_MOST_VALUES:], word]

    def _expanded(self, words: list[str]) -> list[str]:
        """Fill in the variables that the line itself has set. A loop's gives a word for each value."""
        if "$" not in "".join(words):
            return words
        result: list[str] = []
        for word in words:
            if "$" not in word or len(word) > _PATH_CHARS:
                result.append(word)
                continue
            for root in _THE_ROOT:
                word = word.replace(root, ROOT)
            forms = [word]
            for match in list(_VARIABLE().finditer(word))[:3]:
                if (values := self._values.get(match[1] or match[2])) is not None:
                    forms = [form.replace(match[0], value, 1) for form in forms for value in values]
                    forms = forms[:_MOST_VALUES]
            is_program = not result and forms and word[0] == "$" and not is_assignment(word)
            result += forms[0].split() if is_program and word not in ("$@", "$*") else forms
        return result

    def _run(self, command: Command, forms: list[list[str]], folder: str) -> None:
        words, first = forms[-1], len(self.effects)
        program = program_name(words[0]) if words else ""
        can_nest = bool(words) and len(forms) < _MOST_LAYERS
        if can_nest and (body := self._functions.get(words[0])) and self._repeats < _MOST_REPEATS:
            self._repeats += len(body)
            self._values |= {str(n): [word[:_PATH_CHARS]] for n, word in enumerate(words[:10])}
            self._values["@"] = self._values["*"] = [word[:_PATH_CHARS] for word in words[1:_MOST_VALUES]]
            self.read(body, forms, folder, words[0])
        elif can_nest and (inner := wrapped(program, words, command.heredoc)):
            if isinstance(inner, list):
                self._run(command, [*forms, inner], folder)
                return
            self.read(parse(inner), forms, folder)
        if len(self.effects) == first:
            self.effects.append(self._effect(command, Effect(forms, program), folder))
            return
        self.effects[first].after, self.effects[-1].then = command.after, command.then
        for effect in self.effects[first:]:
            effect.is_captured |= command.is_captured
        if command.outputs:
            self._redirect(self.effects[-1], command)

    def _redirect(self, effect: Effect, command: Command) -> None:
        paths = (path.removeprefix("2>") for path in self._expanded(command.outputs))
        effect.outputs = [path for path in paths if not path.startswith(NOWHERE)]
        effect.is_silenced = any(not path.startswith(("2>", "/dev/std")) for path in command.outputs)

    def _effect(self, command: Command, effect: Effect, folder: str) -> Effect:
        effect.after, effect.then, effect.folder = command.after, command.then, folder
        effect.is_captured, effect.heredoc = command.is_captured, command.heredoc
        effect.assigned = self._exported + command.assigned
        for form in effect.forms[:-1]:
            effect.is_remote |= program_name(form[0]) in REMOTE
            effect.assigned = [*effect.assigned, *filter(is_assignment, form[1:6])]
        if command.outputs:
            self._redirect(effect, command)
        if effect.program == "git" and effect.words[1:2] == ["-C"] and effect.words[2:]:
            effect.folder = joined(folder, effect.words[2])
        look = look_of(effect)
        if look and not effect.is_remote:
            effect.reads = printed_files(effect)
        if self._check_commands and any(map(self._is_own_check, effect.forms)):
            effect.kinds = frozenset({"custom"})
        elif look and not effect.outputs and look != "service":
            effect.look = look
        else:
            effect.look = "" if effect.outputs else look
            self._describe_action(effect)
        return effect

    def _describe_action(self, effect: Effect) -> None:
        """Each reader is imported on need, as a hook that meets only looks needs none."""
        from beast_ledger.models.reading.commands import checks, programs

        if effect.program in ("git", "gh", "glab"):
            from beast_ledger.models.reading.commands.git import describe_git

            describe_git(effect)
        if not effect.is_remote and effect.program not in programs.CHECKERS:
            from beast_ledger.models.reading.commands.files import describe_files

            describe_files(effect, self.effects[-1] if self.effects and effect.after == "|" else None)
        if effect.words and not effect.writes:
            checks.describe_check(effect)

    def _is_own_check(self, words: list[str]) -> bool:
        for own in self._check_commands:
            wanted = own.removeprefix("./").split()
            if wanted and " ".join(words[: len(wanted)]).removeprefix("./").split() == wanted:
                return True
        return False
