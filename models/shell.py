"""Splits a shell command line into the simple commands that it runs. It never runs anything.

This is a reader's approximation of POSIX shell, good enough to tell what a command is for. Time is linear.
"""

from __future__ import annotations

from beast_ledger.models.patterns import lazy

_TOKEN = lazy(
    r"""(?xs)[ \t]*+(?:\\\n[ \t]*+)*+(?:
      (?P<comment>\#[^\n]*+)
    | (?P<heredoc><<-?[ \t]*+["'\\]?(?P<marker>\w++)["']?)
    | (?P<redirect>(?:\d|&)?>[>|]?(?:&[\d-])?|<<<|<)
    | (?P<operator>&&|\|\||\|&?|;;?|&|\n|\$?\(|\)|`)
    | (?P<word>(?:[^\s"'\\;&|<>()`$]++|\$(?!\()|\\.?|'[^']*+'?|"(?:[^"\\]++|\\.?)*+"?)++)
    | \s
    )"""
)
_QUOTED = lazy(r"""(?s)'([^']*+)'?|"((?:[^"\\]++|\\.?)*+)"?|\\([^\w.])""")
_KEYWORDS = frozenset({"!", "{", "}", "do", "done", "elif", "else", "fi", "if", "then", "until", "while"})


class Command:
    """One simple command. `words` is unquoted, without leading assignments, keywords or redirections."""

    __slots__ = ("after", "heredoc", "words", "writes")

    def __init__(self, after: str) -> None:
        self.after = after  # The operator before it: "", "&&", "||", "|", ";", "&", "(" or ")".
        self.words: list[str] = []
        self.writes: list[str] = []  # Files that its output is redirected to.
        self.heredoc = ""

    @property
    def program(self) -> str:
        """The first word without its folder or `.exe`."""
        return self.words[0].replace("\\", "/").rpartition("/")[2].removesuffix(".exe") if self.words else ""


def _is_assignment(word: str) -> bool:
    return "=" in word and word.partition("=")[0].isidentifier()


def _unquote(word: str) -> str:
    if "'" in word or '"' in word or "\\" in word:
        return _QUOTED().sub(lambda match: match[1] or match[2] or match[3] or "", word)
    return word


# Several detectors read each command. Not `lru_cache`: `functools` is slow for a hook to import.
_parsed: dict[str, tuple[Command, ...]] = {}
_MOST_PARSED = 512


def parse(line: str) -> tuple[Command, ...]:
    """Return the simple commands in order. The result is shared among callers, who must not change it."""
    if line not in _parsed:
        if len(_parsed) >= _MOST_PARSED:
            _parsed.clear()
        _parsed[line] = _parse(line)
    return _parsed[line]


def _parse(line: str) -> tuple[Command, ...]:
    commands = [Command("")]
    heredocs: list[tuple[Command, str]] = []
    redirect, position = "", 0
    next_token = _TOKEN().match
    while match := next_token(line, position):
        position, kind, command = match.end(), match.lastgroup, commands[-1]
        if kind == "word":
            word = match["word"]
            if redirect:
                if ">" in redirect and not word.startswith("/dev/"):
                    command.writes.append(_unquote(word))
                redirect = ""
            elif command.words or not (word in _KEYWORDS or _is_assignment(word)):
                command.words.append(_unquote(word))
        elif kind == "redirect":
            redirect = "" if "&" in match["redirect"][1:] else match["redirect"]
        elif kind == "heredoc":
            heredocs.append((command, match["marker"]))
        elif kind == "operator":
            operator, redirect = match["operator"], ""
            if operator == "\n":
                for owner, marker in heredocs:
                    owner.heredoc, position = _read_heredoc(line, position, marker)
                heredocs.clear()
            after = {"\n": ";", ";;": ";", "|&": "|", "$(": "(", "`": "("}.get(operator, operator)
            if command.words or command.writes:
                commands.append(Command(after))
            elif command.after == ")":
                command.after = after
    return tuple(command for command in commands if command.words or command.writes)


def _read_heredoc(line: str, start: int, marker: str) -> tuple[str, int]:
    position = start
    while position < len(line):
        end = line.find("\n", position)
        end = len(line) if end < 0 else end
        if line[position:end].strip() == marker:
            return line[start:position], end
        position = end + 1
    return line[start:], len(line)
