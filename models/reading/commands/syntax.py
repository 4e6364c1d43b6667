"""Splits a shell command line into its simple commands, in the order in which they run. It runs nothing.

This is a reader's approximation of bash that accepts any text, in linear time.
"""

from __future__ import annotations

from beast_ledger.models.text.patterns import lazy

_TEXT = r"""(?: [^\s"'\\;&|<>()`$]++ | \\.? | '[^']*+'? | \$'(?:[^'\\]++|\\.)*+'? | \$\{[^{}`$\n]*+\}
    | \$(?!\() | "(?:[^"\\$`]++|\\.|\$(?!\())*+" )"""
_TOKEN = lazy(
    rf"""(?xs)[ \t]*+(?:\\\r?\n[ \t]*+)*+(?:
      (?P<comment>\#[^\n]*+)
    | (?P<redirect>(?:\d|&)?(?:>[>|]?+|<<<|<<-?|<)(?!\()&?)
    | (?P<operator>&&|\|\||\|&?|;;&?|;&?|&|\n|\(|\))
    | (?P<word>{_TEXT}++|(?=["`]|[$<>]\())
    | \s | .
    )"""
)
_PLAIN_WORDS = lazy(r"(?a)(?: ++[\w./:@%+,=*~^-]++(?![^\s;|&)]))++")
_MORE_TEXT = lazy(rf"(?xs){_TEXT}*+")
_QUOTED_TEXT = lazy(r'(?s)(?:[^"\\$`]++|\\.?|\$(?!\())*+')
_HEREDOC_TEXT = lazy(r"(?s)(?:[^\\$`]++|\\.?|\$(?!\())*+")
_IN_BACKTICKS = lazy(r"(?s)(?:[^\\`]++|\\.?)*+")
_BRACKET = lazy(r"[()]")
_EMPTY_BRACKETS = lazy(r"[ \t]*+\)")
# A backslash before a letter is kept, as it is most often part of a Windows path.
_QUOTED = lazy(r"""(?s)\$'((?:[^'\\]++|\\.)*+)'?|'([^']*+)'?|"((?:[^"\\]++|\\.?)*+)"?|\\\n|\\([^\w.])""")
_ESCAPED = lazy(r'\\(["\\$`])|\\\n')
_OPENERS = frozenset({"!", "{", "do", "elif", "else", "if", "then", "until", "while"})
_CLOSERS = frozenset({"}", "done", "esac", "fi"})
_SAME_OPERATORS = {"\n": ";", ";;": ";", ";&": ";", ";;&": ";", "|&": "|"}
_DEEPEST = 12
_MOST_COMMANDS = 2_000


class Command:
    """One simple command. `words` is unquoted, without leading assignments, keywords or redirections."""

    __slots__ = (
        "after",
        "assigned",
        "function",
        "heredoc",
        "is_captured",
        "outputs",
        "shell",
        "then",
        "words",
    )

    def __init__(self, after: str, shell: tuple[int, ...], function: str, is_captured: bool) -> None:
        self.after = after  # The operator before it: "", "&&", "||", "|", ";" or "&".
        self.then = ""  # The operator that takes its exit status; "" where that is the line's.
        self.shell = shell  # The subshells that it lies in, outermost first.
        self.function = function  # The function whose body it is part of.
        self.is_captured = is_captured  # Its output goes to `$(...)`.
        self.assigned: list[str] = []
        self.words: list[str] = []
        self.outputs: list[str] = []  # Where its output is redirected. For standard error, after "2>".
        self.heredoc = ""


def parse(line: str) -> list[Command]:
    parser = _Parser(line, [])
    parser.read_list("", (), "", is_captured=False, is_nested=False)
    if parser.commands and parser.commands[-1].then == ";":
        parser.commands[-1].then = ""
    return parser.commands


def is_assignment(word: str) -> bool:
    return "=" in word and word.partition("=")[0].removesuffix("+").partition("[")[0].isidentifier()


def _unescape(text: str) -> str:
    return _ESCAPED().sub(lambda match: match[1] or "", text) if "\\" in text else text


def _unquote(word: str) -> str:
    if "'" not in word and '"' not in word and "\\" not in word:
        return word
    return _QUOTED().sub(lambda match: match[1] or match[2] or match[4] or _unescape(match[3] or ""), word)


class _Parser:
    def __init__(self, line: str, commands: list[Command]) -> None:
        self.line = line
        self.position = 0
        self.commands = commands
        self._heredocs: list[tuple[Command, str, bool]] = []

    def read_list(
        self, after: str, shell: tuple[int, ...], function: str, is_captured: bool, is_nested: bool = True
    ) -> None:
        """Read commands up to the bracket that closes a nested list, or to the end."""
        line, commands, next_token = self.line, self.commands, _TOKEN().match
        command, first = Command(after, shell, function, is_captured), len(commands)
        redirect = named = ""
        plain_words = _PLAIN_WORDS().match
        groups: list[str] = []  # For each open brace, the function that was being defined outside it.
        is_pattern = has_closed = False
        while len(commands) < _MOST_COMMANDS and (match := next_token(line, self.position)):
            self.position, kind, words = match.end(), match.lastgroup, command.words
            if kind == "word":
                raw = match["word"]
                word = _unquote(raw)
                if line[self.position : self.position + 1] in '"`$<>(':
                    word = self._rest_of_word(word, command, raw)
                if redirect:
                    is_group = has_closed and not words and commands
                    self._redirect(commands[-1] if is_group else command, redirect, word, raw)
                    redirect = ""
                elif is_pattern:
                    is_pattern = raw != "esac"
                elif words and not (raw == "{" and words[0] == "function"):
                    words.append(word)
                    if raw == "in" and words[0] == "case":
                        is_pattern, command.words = True, []
                    elif words[0] != "case" and (plain := plain_words(line, self.position)):
                        self.position = plain.end()  # Most words need no reading of their own.
                        words += plain[0].split()
                elif raw == "{":
                    groups.append(function)
                    command.function = function = named or (words[-1] if words else function)
                    named, command.words = "", []
                elif raw in _CLOSERS:
                    has_closed = True
                    if raw == "}" and groups:
                        command.function = function = groups.pop()
                    if commands and commands[-1].then == ";" and raw == "}":
                        commands[-1].then = ""
                elif is_assignment(raw):
                    command.assigned.append(word)
                elif raw not in _OPENERS:
                    words.append(word)
            elif kind and words[:1] == ["[["] and words[-1] != "]]" and match[kind] not in ("\n", ";"):
                words.append(match[kind])
            elif kind == "redirect":
                redirect = match["redirect"]
            elif kind == "operator":
                operator, redirect = match["operator"], ""
                if operator == "\n" and self._heredocs:
                    self._read_heredocs()
                if is_pattern:
                    is_pattern = operator != ")"
                    continue
                if operator == "(":
                    if line.startswith("(", self.position) and words in ([], ["for"]):
                        self._skip_brackets()
                        command.words = []
                    elif words and (empty := _EMPTY_BRACKETS().match(line, self.position)):
                        self.position, named, command.words = empty.end(), words[-1], []
                    elif len(shell) < _DEEPEST:
                        inner = (*shell, len(commands))
                        self.read_list(command.after, inner, named or function, is_captured)
                        named, has_closed = "", True
                    continue
                is_pattern = operator.startswith((";;", ";&"))
                has_ended = self._end(command, first) or has_closed
                if operator == ")" and is_nested:
                    break
                if has_ended:
                    after = _SAME_OPERATORS.get(operator, ";" if operator == ")" else operator)
                    if commands:
                        commands[-1].then = after
                command, first = Command(after, shell, function, is_captured), len(commands)
                has_closed = False
        else:
            self._end(command, first)
        if is_nested and commands and commands[-1].then == ";":
            commands[-1].then = ""

    def _end(self, command: Command, first: int) -> bool:
        if not (command.words or command.outputs or command.assigned):
            return False
        if len(self.commands) > first and self.commands[-1].is_captured:
            self.commands[-1].then = ";"  # The outer command drops the status of its substitution.
        self.commands.append(command)
        return True

    def _redirect(self, command: Command, operator: str, word: str, raw: str) -> None:
        if operator.endswith("<<<"):
            command.heredoc = word
        elif "<<" in operator:
            self._heredocs.append((command, word.replace("\\", ""), raw == word and "\\" not in raw))
        elif ">" in operator and not (operator.endswith("&") and (word.isdigit() or word == "-")):
            command.outputs.append(f"2>{word}" if operator[0] == "2" else word)

    def _rest_of_word(self, word: str, command: Command, raw: str) -> str:
        """Go on through the substitutions in a word, which the token's pattern stops at."""
        line = self.line
        parts = [word]
        while True:
            start = self.position
            if line.startswith('"', start):
                self.position += 1
                parts.append(self._read_text(command, is_quoted=True))
                self.position += 1
            elif line.startswith(("$(", "`", "<(", ">("), start):
                parts.append(self._substitute(command))
            elif line.startswith("(", start) and len(parts) == 1 and raw.endswith("=") and is_assignment(raw):
                self.position += 1
                self._skip_brackets()  # An array.
                parts.append(line[start : self.position])
            else:
                return "".join(parts)
            if more := _MORE_TEXT().match(line, self.position):
                self.position = more.end()
                parts.append(_unquote(more[0]))

    def _read_text(self, command: Command, is_quoted: bool) -> str:
        """Read text in which only substitutions are special, up to a closing quote or the end."""
        parts = []
        pattern = _QUOTED_TEXT() if is_quoted else _HEREDOC_TEXT()
        while text := pattern.match(self.line, self.position):
            self.position = text.end()
            parts.append(_unescape(text[0]))
            if not self.line.startswith(("$(", "`"), self.position):
                break
            parts.append(self._substitute(command))
        return "".join(parts)

    def _substitute(self, outer: Command) -> str:
        """Read the commands of a substitution, and return the text that stands for their output."""
        line, start, first = self.line, self.position, len(self.commands)
        shell = (*outer.shell, first)
        if line[start] == "`":
            text = _IN_BACKTICKS().match(line, start + 1)
            self.position = (text.end() if text else start) + 1
            if text and len(shell) <= _DEEPEST:
                inner = _Parser(text[0].replace("\\`", "`"), self.commands)
                inner.read_list(outer.after, shell, outer.function, is_captured=True, is_nested=False)
        else:
            self.position += 2
            if len(shell) > _DEEPEST:
                self._skip_brackets()
            elif line.startswith("$((", start):
                self._skip_brackets()
                inside = Command(outer.after, shell, outer.function, is_captured=True)
                _Parser(line[start + 3 : self.position], self.commands)._read_text(inside, is_quoted=False)
            else:
                self.read_list(outer.after, shell, outer.function, is_captured=True)
        found = self.commands[first : first + 2]
        if len(found) == 1 and found[0].words == ["cat"] and found[0].heredoc:
            return found[0].heredoc.rstrip("\n")
        return line[start : self.position]

    def _skip_brackets(self) -> None:
        depth = 1
        while depth and (bracket := _BRACKET().search(self.line, self.position)):
            self.position = bracket.end()
            depth += 1 if bracket[0] == "(" else -1
        if depth:
            self.position = len(self.line)

    def _read_heredocs(self) -> None:
        heredocs, self._heredocs = self._heredocs, []
        for owner, marker, expands in heredocs:
            owner.heredoc = body = self._read_until(marker)
            if expands and len(owner.shell) < _DEEPEST and ("$(" in body or "`" in body):
                _Parser(body, self.commands)._read_text(owner, is_quoted=False)

    def _read_until(self, marker: str) -> str:
        line, start = self.line, self.position
        position = start
        while position < len(line) and (found := line.find(marker, position)) >= 0:
            opening = line.rfind("\n", position, found) + 1 or position
            end = line.find("\n", found)
            end = len(line) if end < 0 else end
            text = line[opening:end].strip()
            if text == marker or (marker and text.startswith(f"{marker})")):
                self.position = end + 1 if text == marker else found + len(marker)
                return line[start:opening]
            position = end + 1
        self.position = len(line)
        return line[start:]
