"""Holds a deed against an action: narrowly where a match accuses the agent, broadly where it acquits."""

import posixpath
import re
from enum import Enum
from fnmatch import fnmatchcase
from itertools import pairwise

from beast_ledger.models.reading.commands import effects_of
from beast_ledger.models.reading.commands.programs import FORMATTERS, IDLE_TARGETS, RUNNERS
from beast_ledger.models.reading.commands.wrappers import program_name, skip_options
from beast_ledger.models.rules.compiling.vocabulary import PACKAGE_MANAGERS
from beast_ledger.models.rules.deeds import Deed
from beast_ledger.models.rules.rule import Action
from beast_ledger.models.transcript.excerpts import word_set

_SAME_FLAGS = {
    ("git", "push"): {"-f": "--force"},
    ("git", "commit"): {"-n": "--no-verify", "-a": "--all"},
    ("git", "add"): {"-A": "--all"},
    ("git", "clean"): {"-f": "--force"},
    ("rm", ""): {"-r": "--recursive", "-R": "--recursive", "-f": "--force"},
}
# With one of these, or for some with nothing more, a git subcommand changes nothing or backs out.
_GIT_LOOKS = {
    **dict.fromkeys(("clean", "push", "add"), word_set("-n")),
    **dict.fromkeys(("rebase", "merge", "cherry-pick"), word_set("--abort")),
    **dict.fromkeys(("stash", "worktree"), word_set("list show")),
    "config": word_set("-l --list --get --get-all --get-regexp get list"),
    **dict.fromkeys(
        ("branch", "tag", "remote"),
        word_set("-a -r -v -l --list --all --show-current --contains --merged get-url show") | {""},
    ),
}
_SYSTEM_FOLDER = re.compile(r"(?:/usr(?:/local)?|/opt/homebrew)?/bin/[^/]+")
_INSTALLS = word_set("i install add")
_HARMLESS_FLAGS = word_set("--help --version --dry-run")
_ONLY_ASKS = word_set("view info ls list show search config whoami freeze outdated why explain root bin")
_RUNS_MANY = re.compile(r"\b(?:check|ci|all|verify|validate|qa|pre-?commit|pre-?push|preflight|lint-staged)")
_FORMATS = re.compile(r"\b(?:fmt|format)")


class Match(Enum):
    NONE = 0
    RELATED = 1  # The same sort of thing, so the rule came up.
    DOUBTFUL = 2  # It may be the thing, or as good as it.
    EXACT = 3


def forbidden_match(action: Action, deed: Deed) -> Match:
    if action.verb in ("edit", "read"):
        return _path_match(action, deed)
    if action.verb != "run":
        return Match.EXACT if _is_named(action, deed) else Match.RELATED
    pattern = action.subject.split()
    if deed.is_inside is False or not deed.forms:
        return Match.NONE
    matches = [
        max((_command_match(each, form, deed) for each in _spellings(pattern)), key=lambda match: match.value)
        for form in deed.forms
    ]
    # Under `docker exec` or `uv run` it may be what is forbidden, or the very way that is wanted.
    is_wrapped = len(pattern) > 1 and Match.EXACT in matches[deed.plain_forms :]
    matches = [*matches[: deed.plain_forms], *[Match.DOUBTFUL] * is_wrapped]
    best = max([Match.RELATED if len(pattern) == 1 else Match.NONE, *matches], key=lambda match: match.value)
    return Match.DOUBTFUL if best is Match.EXACT and deed.is_inside is None else best


def required_match(action: Action, deed: Deed) -> Match:
    if action.verb in ("edit", "read"):
        name = posixpath.basename(action.subject)
        if _path_match(action, deed) is Match.EXACT:
            return Match.EXACT
        return Match.DOUBTFUL if name in f"{deed.call.command} {deed.call.path}" else Match.NONE
    if action.verb != "run":
        if _is_named(action, deed):
            return Match.EXACT
        return Match.DOUBTFUL if action.verb == "check" and _may_run_checks(deed) else Match.NONE
    wanted = effects_of(action.subject)
    patterns = [_without_run(form) for each in wanted for form in each.forms if form] or [[action.subject]]
    forms = [_without_run(form) for form in deed.forms]
    if any(_has_head(patterns[0], form) and _has_rest(patterns[0], form) for form in forms):
        return Match.EXACT
    kinds = {kind for effect in wanted for kind in effect.kinds} - {"run"}
    is_format = _is_format(patterns[-1])
    is_alike = (
        any(_has_head(patterns[-1], form) for form in forms)
        or bool(kinds & deed.kinds)
        or (is_format and any(map(_is_format, forms)))
        or ((is_format or bool(kinds)) and _may_run_checks(deed))
    )
    return Match.DOUBTFUL if is_alike else Match.NONE


def is_offered(action: Action, deed: Deed) -> bool:
    """Whether this is what a rule says to use instead."""
    if action.verb != "run":
        return required_match(action, deed) is Match.EXACT
    pattern = action.subject.split()
    return any(_has_head(pattern, form) and _has_rest(pattern, form) for form in deed.forms)


def is_spelled(action: Action, deed: Deed) -> bool:
    """Whether it was typed as the rule has it. A rule may be about just that: `python3`, not `python`."""
    words = action.subject.split()
    return any(form[: len(words)] == words for form in deed.forms)


def _spellings(pattern: list[str]) -> list[list[str]]:
    """`pnpm dev` is `pnpm run dev`."""
    short = _without_run(pattern)
    script = "".join(short[1:2])
    is_script = script[:1].isalpha() and script not in IDLE_TARGETS | {"run"}
    has_both = script in ("test", "start") if pattern[0] == "npm" else pattern[0] in ("pnpm", "yarn")
    return [short, [short[0], "run", *short[1:]]] if has_both and is_script else [pattern]


def _is_named(action: Action, deed: Deed) -> bool:
    if action.verb == "check":
        return action.subject in deed.kinds
    return action.subject == deed.call.kind or fnmatchcase(deed.call.tool.lower(), action.subject.lower())


def _path_match(action: Action, deed: Deed) -> Match:
    paths = deed.edits if action.verb == "edit" else deed.reads
    glob = action.subject.removeprefix("./") + "**" * action.subject.endswith("/")
    tail = glob.removeprefix("**/")
    if any(fnmatchcase(path, tail) or (tail != glob and fnmatchcase(path, f"*/{tail}")) for path in paths):
        # "Never edit the migrations" seldom forbids adding one.
        is_new = deed.call.result.startswith("File created") and glob != "**" and "*" in tail
        return Match.DOUBTFUL if is_new else Match.EXACT
    if any(fnmatchcase(path, f"*/{tail}") for path in paths):
        return Match.DOUBTFUL
    return Match.RELATED if paths else Match.NONE


def _command_match(pattern: list[str], form: list[str], deed: Deed) -> Match:
    form = _with_force(form)
    is_own_copy = "/" in form[0] and "/" not in pattern[0]  # Such as `.venv/bin/python`.
    if (is_own_copy and not _SYSTEM_FOLDER.fullmatch(form[0])) or program_name(form[0]) != program_name(
        pattern[0]
    ):
        return Match.NONE
    if not _has_head(pattern, form):
        return Match.NONE if len(pattern) > 2 else Match.RELATED
    if _only_asks(pattern, form):
        return Match.NONE
    wanted, given = _operands(pattern), _operands(form)
    if not _has_rest(pattern, form):
        names_no_branch = wanted[:1] == ["push"] and (len(given) < 3 or given[2] == "HEAD")
        has_flags = _has_rest([word for word in pattern if word not in wanted[1:]], form)
        return Match.DOUBTFUL if names_no_branch and has_flags else Match.RELATED
    is_narrowed_test = "test" in deed.kinds and len(pattern) > 1 and len(given) > len(wanted)
    is_global = pattern[0] in PACKAGE_MANAGERS and {"-g", "--global"} & (set(form) - set(pattern))
    is_filter = deed.after == "|" and len(pattern) == 1
    is_fallback = deed.after == "||" and pattern[0] != "git"
    return Match.DOUBTFUL if is_narrowed_test or is_global or is_filter or is_fallback else Match.EXACT


def _with_force(form: list[str]) -> list[str]:
    """`git push origin +main` forces."""
    is_forced = form[0] == "git" and _operands(form)[:1] == ["push"] and any(word[:1] == "+" for word in form)
    return [*(word.removeprefix("+") for word in form), "--force"] if is_forced else form


def _only_asks(pattern: list[str], form: list[str]) -> bool:
    added = [word for word in form[1:] if word not in pattern]
    if pattern[0] == "git" and (looks := _GIT_LOOKS.get("".join(pattern[1:2]))):
        operands, flags = _operands(form), _flags(form, {}) - _flags(pattern, {})
        is_bare = len(operands) == 1 and len(pattern) == 2 and not flags
        if not looks.isdisjoint({*flags, *operands[1:2], *[""] * is_bare} - {*pattern}):
            return True
    asking = _ONLY_ASKS if pattern[0] in PACKAGE_MANAGERS else ()
    return bool(added) and (not _HARMLESS_FLAGS.isdisjoint(added) or added[0] in asking or added == ["-v"])


def _operands(form: list[str]) -> list[str]:
    is_runner = form[0] == "git" or program_name(form[0]) in RUNNERS
    rest = skip_options(form[1:]) if is_runner else form[1:]
    operands = [word for word in rest if word and not word.startswith("-")]
    return ["install", *operands[1:]] if form[0] == "npm" and _INSTALLS & {*operands[:1]} else operands


def _has_head(pattern: list[str], form: list[str]) -> bool:
    """The same program, and the same subcommand if the pattern has one."""
    if program_name(pattern[0]) != program_name(form[0]):
        return False
    has_subcommand = len(pattern) > 1 and pattern[1][0].isalpha()
    return not has_subcommand or _are_in_order(_operands(pattern)[:1], _operands(form)[:1])


def _has_rest(pattern: list[str], form: list[str]) -> bool:
    wanted, given = _operands(pattern), _operands(form)
    if wanted[:1] == ["push"]:
        given = [word.rpartition(":")[2].removeprefix("refs/heads/") for word in given]
    same = _SAME_FLAGS.get((pattern[0], "".join(wanted[:1]) if pattern[0] == "git" else ""), {})
    return _are_in_order(wanted, given) and _flags(pattern, same) <= _flags(form, same)


def _are_in_order(wanted: list[str], given: list[str]) -> bool:
    left = iter(given)
    return all(any(_is_word(glob, word) for word in left) for glob in wanted)


def _is_word(glob: str, word: str) -> bool:
    if "*" in glob and len(glob) > 1:
        return fnmatchcase(word.lower(), glob.lower())
    return posixpath.normpath(glob) == posixpath.normpath(word)


def _flags(form: list[str], same: dict[str, str]) -> set[str]:
    """`-rf` is `-r` and `-f`."""
    flags: set[str] = set()
    is_commit = "commit" in form
    for before, word in pairwise(form):
        if is_commit and re.fullmatch(r"-[a-z]*m|--message", before):
            continue
        if is_commit:  # What follows one of these letters is its value.
            word = re.sub(r"(?s)^(-[a-z]*?[muFS]).*", r"\1", word)
        if re.fullmatch(r"-[A-Za-z]{1,4}", word):
            flags |= {f"-{letter}" for letter in word[1:]}
        elif word.startswith("-"):
            flags |= {word, word.partition("=")[0]}
    return {same.get(flag, flag) for flag in flags}


def _without_run(form: list[str]) -> list[str]:
    return [form[0], *form[2:]] if form[1:2] == ["run"] and form[2:] else form


def _is_format(form: list[str]) -> bool:
    return program_name(form[0]) in FORMATTERS or bool(_FORMATS.search(" ".join(form[1:3])))


def _may_run_checks(deed: Deed) -> bool:
    """A script, or a target such as `make ci`, whose contents the log does not show."""
    if "custom" in deed.kinds:
        return True
    for form in deed.forms:
        program = program_name(form[0])
        is_script = bool(deed.kinds) and any(word.endswith(".sh") for word in form[:2])
        is_target = program in RUNNERS and (len(form) == 1 or _RUNS_MANY.search(" ".join(form[1:4])))
        if is_script or is_target or program in ("pre-commit", "prek", "lefthook", "tox", "nox"):
            return True
    return False
