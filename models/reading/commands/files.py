"""Tells which files a command writes, moves or removes."""

from __future__ import annotations

from itertools import pairwise

from beast_ledger.models.reading.commands.effect import NOWHERE
from beast_ledger.models.reading.commands.looks import PRINTERS, SEARCHERS, edits_in_place, git_arguments
from beast_ledger.models.reading.commands.wrappers import INTERPRETERS, program_name
from beast_ledger.models.text.patterns import lazy
from beast_ledger.models.transcript.excerpts import word_set

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from beast_ledger.models.reading.commands.effect import Effect

# What these print is a file's new text. What any other program prints is a log.
_AUTHORS = PRINTERS | SEARCHERS | word_set("echo printf sort uniq tr cut envsubst base64 :") | {""}
_REMOVERS = word_set("rm unlink trash del remove-item")
_MOVERS = word_set("mv move move-item rename-item")
_COPIERS = word_set("cp copy copy-item rsync install")
_SETTERS = word_set("set-content add-content out-file")
_EDITORS = word_set("ed ex vi vim nvim")
_EDITOR_OPTIONS = ("-c", "-sc", "-esc", "--cmd", "-S", "-u", "-p")
_SAVE = lazy(r"(?:^|[\n|:+ ]|\\n)(?:wq?a?|xa?|update)!?(?:$|[\n| ]|\\n)")
_DOWNLOADERS = {"curl": ("o", "--output"), "wget": ("O", "--output-document")}
_SCRIPT_OPTIONS = ("-e", "-f", "--expression")
_WRITING_CUES = ("write", "open(", "Write")
_WRITE = lazy(
    r"""(?x) (?: \b(?P<path>\w{1,40}+) | Path\((?P<made>[^()\n]{1,200}+)\) | \) )\.write_(?:text|bytes)\(
    | (?:writeFile(?:Sync)?|File\.write|Bun\.write|file_put_contents)\(\s?(?P<first>[^,\n]{1,200}+)
    | \bopen\((?P<opened>[^,()\n]{1,200}+),\s?(?:mode=)?["'][wa]b?\+?["']"""
)
_FILE_IN_QUOTES = lazy(r"""["']([\w./~$-]{1,200}+)["']""")
_NAMED_FILE = lazy(r"""\b(\w{1,40}+) ?= ?(?:[\w.]{1,20}+\()?["']([\w./~$ -]{1,200}+)["']""")
_PATCHED = lazy(r"(?m)^(?:\+\+\+ (?:b/)?|\*\*\* (?:Update|Add) File: )(\S{1,300}+)")
_MOST_FILES = 40


def describe_files(effect: Effect, piped_from: Effect | None) -> None:
    program, words, operands = effect.program, effect.words, effect.operands
    # Under `xargs`, the files come from the pipe.
    is_fed = any(program_name(form[0]) == "xargs" for form in effect.forms[:-1])
    is_authored = piped_from is None or piped_from.look in ("print", "helper")
    if edits_in_place(program, words):
        effect.writes = [word for word in _unscripted(words) if word != "{}"] or ["*"]
    elif program in _AUTHORS or (program == "git" and _prints_old_file(words)):
        effect.writes = effect.outputs if is_authored else ()
    elif program in ("tee", "sponge"):
        effect.writes = operands if is_authored else ()
        effect.outputs = [*effect.outputs, *operands]
    elif program in _DOWNLOADERS:  # What they save may be only a page that was being tried.
        effect.outputs = [*effect.outputs, *_downloaded(program, words)]
    elif program == "truncate":
        effect.writes = _operands_past(words, ("-s", "--size", "-r", "--reference")) or ["*"] * is_fed
    elif program == "dd":
        effect.outputs = [*effect.outputs, *_real(word[3:] for word in words if word.startswith("of="))]
    elif program in _EDITORS:
        effect.writes = _saved_by_editor(effect, piped_from)
    elif program in _SETTERS:
        effect.writes = operands[:1]
    elif program == "sd":
        effect.writes = operands[2:] or ["*"] * is_fed
    elif program in _REMOVERS:
        effect.removes = operands or ["*"] * is_fed
    elif program == "find" and "-delete" in words:
        effect.removes = words[words.index("-name") + 1 :][:1] if "-name" in words else operands[:1]
    elif program in _MOVERS or program in _COPIERS:
        describe_copy(effect, operands, program in _MOVERS)
    elif program in ("patch", "apply_patch") and "--dry-run" not in words:
        effect.writes = patched_files(effect.heredoc)
    elif program in ("ast-grep", "sg") and ("-U" in words or "--update-all" in words):
        effect.writes = ["*"]
    elif program in INTERPRETERS or program in ("bun", "deno"):
        effect.writes = _written_by_script(effect.heredoc or " ".join(words[1:]))


def describe_copy(effect: Effect, operands: list[str], is_move: bool) -> None:
    if len(operands) < 2:
        return
    *sources, target = operands[-_MOST_FILES:]
    names = [source.rstrip("/").rpartition("/")[2] for source in sources]
    has_suffix = "." in target.rpartition("/")[2].strip(".")
    is_folder = len(sources) > 1 or target.endswith(("/", ".")) or ("." in names[0] and not has_suffix)
    effect.sources = sources
    effect.writes = [f"{target.rstrip('/')}/{name}" for name in names] if is_folder else [target]
    effect.removes = sources if is_move else ()


def patched_files(patch: str) -> list[str]:
    return (_PATCHED().findall(patch)[:_MOST_FILES] if patch else []) or ["*"]


def _prints_old_file(words: list[str]) -> bool:
    verb, *rest = git_arguments(words) or [""]
    return verb in ("show", "cat-file") and any(":" in word and word[0] != "-" for word in rest)


def _downloaded(program: str, words: list[str]) -> list[str]:
    letter, option = _DOWNLOADERS[program]
    paths = []
    for word, following in zip(words, [*words[1:], ""], strict=True):
        is_bundle = word[:1] == "-" and word[1:].isalpha()
        if word == option or (is_bundle and word.endswith(letter)):
            paths.append(following)
        elif word.startswith(f"{option}="):
            paths.append(word.partition("=")[2])
        elif word.startswith(f"-{letter}") and "." in word:
            paths.append(word[2:])
        elif program == "curl" and (word == "--remote-name" or (is_bundle and word.endswith("O"))):
            paths += [each.partition("?")[0].rpartition("/")[2] for each in words if "://" in each]
            break
    return _real(paths)


def _real(paths: Iterable[str]) -> list[str]:
    return [path for path in paths if path not in ("", "-") and not path.startswith(NOWHERE)][:_MOST_FILES]


def _saved_by_editor(effect: Effect, piped_from: Effect | None) -> list[str]:
    """A line editor whose commands we cannot see is taken to save, as it has little other use."""
    typed = [word for word in effect.words[1:] if word[:1] == "+"]
    typed += [word for before, word in pairwise(effect.words) if before in _EDITOR_OPTIONS[:3]]
    if piped_from and piped_from.program in ("echo", "printf"):
        typed += piped_from.words[1:]
    script = "\n".join([effect.heredoc, *typed]).strip()
    saves = _SAVE().search(script) if script else effect.program in ("ed", "ex")
    return [word for word in _operands_past(effect.words, _EDITOR_OPTIONS) if word[0] != "+"] if saves else []


def _operands_past(words: list[str], with_values: tuple[str, ...]) -> list[str]:
    pairs = pairwise(words)
    return [word for before, word in pairs if word and word[0] != "-" and before not in with_values]


def _unscripted(words: list[str]) -> list[str]:
    """The operands of `sed` or `perl` other than the script."""
    operands = []
    has_script = is_value = False
    for word in words[1:]:
        if is_value:
            is_value = False
        elif word in _SCRIPT_OPTIONS or (word[:1] == "-" and word[1:].isalnum() and word.endswith("e")):
            has_script = is_value = True
        elif word and word[0] != "-" and word not in ("inplace", ".bak"):
            operands.append(word)
    return operands if has_script else operands[1:]


def _written_by_script(script: str) -> list[str]:
    """The files that an inline script opens to write, through a variable if need be."""
    if not any(map(script.__contains__, _WRITING_CUES)):
        return []
    targets = [match[match.lastgroup] if match.lastgroup else "" for match in _WRITE().finditer(script)]
    if not targets:
        return []
    named: dict[str, list[str]] = {}
    for name, path in _NAMED_FILE().findall(script)[: _MOST_FILES * 5]:
        named.setdefault(name, []).append(path)
    quoted = [name for name in _FILE_IN_QUOTES().findall(script) if _has_suffix(name)]
    files: list[str] = []
    for target in targets[:_MOST_FILES]:
        files += _FILE_IN_QUOTES().findall(target)[-1:] or named.get(target) or quoted[:1]
    return list(dict.fromkeys(files))


def _has_suffix(name: str) -> bool:
    stem, _, suffix = name.rpartition(".")
    return bool(stem.strip(".")) and suffix.isalnum() and suffix.islower() and len(suffix) < 7
