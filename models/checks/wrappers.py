"""Finds the commands that a line really runs, under `timeout`, `npx`, `docker exec`, `bash -c` and such."""

from __future__ import annotations

from beast_ledger.models.checks.programs import (
    INTERPRETERS,
    SHELLS,
    SUBCOMMAND_WRAPPERS,
    VALUE_OPTIONS,
    WRAPPERS,
)
from beast_ledger.models.shell import parse

_MOST_LAYERS = 6
_MOST_WORDS = 60
_SCRIPT_OPTIONS = ("-c", "-lc", "-ic", "-ec", "-lic", "-command", "--command", "--run", "/c")
_LAUNCHER_SUFFIXES = (".exe", ".cmd", ".bat")


def program_name(word: str) -> str:
    """The lower-case name without folder, Windows suffix or version: `bin/Python3.12.exe` is `python`."""
    name = word.replace("\\", "/").rpartition("/")[2].lower().partition("@")[0]
    if name.endswith(_LAUNCHER_SUFFIXES):
        name = name[:-4]
    unversioned = name.rstrip("0123456789.")
    return unversioned if unversioned in INTERPRETERS or unversioned == "pip" else name


def skip_options(words: list[str]) -> list[str]:
    """Drop leading options, their values and assignments."""
    index = 0
    while index < len(words) and (
        words[index].startswith(("-", "+")) or "=" in words[index].partition(" ")[0]
    ):
        index += 2 if words[index] in VALUE_OPTIONS else 1
    return words[index:]


def unwrap(words: list[str], layers: int = _MOST_LAYERS) -> list[list[str]]:
    """Return the words of each command that this one runs: itself, unless it is a wrapper."""
    if not words:
        return []
    words = words[:_MOST_WORDS]
    inner = _wrapped(words) if layers else None
    if inner is None:
        return [words]
    if len(inner) == 1 and " " in inner[0]:
        return [found for command in parse(inner[0]) for found in unwrap(command.words, layers - 1)]
    return unwrap(inner, layers - 1)


def _wrapped(words: list[str]) -> list[str] | None:
    """The words that this command runs, or None where it is no wrapper."""
    program, rest = program_name(words[0]), words[1:]
    if program in SHELLS:
        for index, word in enumerate(rest[:5]):
            if word.lower() in _SCRIPT_OPTIONS:
                return rest[index + 1 :]
    if program in INTERPRETERS:
        return rest[rest.index("-m") + 1 :] if "-m" in rest[:3] and rest[0].startswith("-") else None
    if program in WRAPPERS:
        return _after_own_words(rest, WRAPPERS[program])
    operands = skip_options(rest)
    if program in ("docker", "podman") and operands[:1] == ["compose"]:
        return ["docker-compose", *operands[1:]]
    own_words = SUBCOMMAND_WRAPPERS.get((program, operands[0])) if operands else None
    # With nothing after it, `docker run IMAGE` runs the image itself.
    return None if own_words is None else _after_own_words(operands[1:], own_words) or None


def _after_own_words(words: list[str], count: int) -> list[str]:
    if words and "--" in words[:4] and not words[0].isalpha():
        return words[words.index("--") + 1 :]
    return skip_options(skip_options(words)[count:])
