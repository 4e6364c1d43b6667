"""Holds a command against the pattern of a `run` action."""

from __future__ import annotations

import posixpath

from beast_ledger.models.check_language.globs import fits
from beast_ledger.models.check_language.match import DOUBTFUL, EXACT, NONE, RELATED
from beast_ledger.models.reading.commands import effects_of
from beast_ledger.models.reading.commands.programs import FORMATTERS, IDLE_TARGETS, PACKAGE_MANAGERS, RUNNERS
from beast_ledger.models.reading.commands.wrappers import program_name, skip_options
from beast_ledger.models.text.patterns import lazy
from beast_ledger.models.transcript.excerpts import word_set

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.check_language.deeds import Deed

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
_SYSTEM_FOLDERS = ("/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin")
_GITS_OWN_SUBJECTS = ("Merge ", "Revert ", "fixup! ", "squash! ", "Initial commit")
_INSTALLS = word_set("i install add")
_HARMLESS_FLAGS = word_set("--help --version --dry-run")
_ONLY_ASKS = word_set("view info ls list show search config whoami freeze outdated why explain root bin")
_RUNS_MANY = lazy(r"\b(?:check|ci|all|verify|validate|qa|pre-?commit|pre-?push|preflight|lint-staged)")
_FORMATS = lazy(r"\b(?:fmt|format)")


def forbidden(subject: str, deed: Deed, is_literal: bool) -> int:
    """`is_literal` where no other way of running it is spared."""
    pattern = subject.split()
    program = program_name(pattern[0])
    if all(program_name(form[0]) != program for form in deed.forms):
        return RELATED if len(pattern) == 1 else NONE
    matches = [
        max(_command_match(each, form, deed, is_literal) for each in _spellings(pattern))
        if program_name(form[0]) == program
        else NONE
        for form in deed.forms
    ]
    # Under `docker exec` or `uv run` it may be what is forbidden, or the very way that is wanted.
    is_wrapped = len(pattern) > 1 and EXACT in matches[deed.plain_forms :]
    matches = [*matches[: deed.plain_forms], *[EXACT if is_literal else DOUBTFUL] * is_wrapped]
    return max([RELATED if len(pattern) == 1 else NONE, *matches])


def required(subject: str, deed: Deed) -> int:
    wanted = effects_of(subject)
    patterns = [_without_run(form) for each in wanted for form in each.forms if form] or [[subject]]
    forms = [_without_run(form) for form in deed.forms]
    if any(_has_head(patterns[0], form) and _has_rest(patterns[0], form) for form in forms):
        return EXACT
    kinds = {kind for effect in wanted for kind in effect.kinds} - {"run"}
    is_format = _is_format(patterns[-1])
    is_alike = (
        any(_has_head(patterns[-1], form) for form in forms)
        or bool(kinds & deed.kinds)
        or (is_format and any(map(_is_format, forms)))
        or ((is_format or bool(kinds)) and may_run_checks(deed))
    )
    return DOUBTFUL if is_alike else NONE


def is_run(subject: str, deed: Deed) -> bool:
    pattern = subject.split()
    return any(_has_head(pattern, form) and _has_rest(pattern, form) for form in deed.forms)


def unconventional(deed: Deed) -> int:
    """Whether a commit's subject lacks the `type(scope): ` that opens a conventional one."""
    if not (deed.effect and deed.effect.git == "commit"):
        return NONE
    words = deed.effect.words
    given = (
        word
        for before, word in zip(words, words[1:], strict=False)  # noqa: RUF007
        if before == "--message" or (_is_bundle(before) and before[-1] == "m")
    )
    subject = next(given, deed.effect.heredoc).lstrip("@\n ").partition("\n")[0]
    if not subject or "$" in subject or "`" in subject:
        return DOUBTFUL
    kind, colon, _ = subject.partition(": ")
    # An emoji or a ticket may come first.
    is_typed = colon and len(kind.partition("(")[0].split()) <= 2
    return RELATED if is_typed or subject.startswith(_GITS_OWN_SUBJECTS) else EXACT


def _spellings(pattern: list[str]) -> list[list[str]]:
    """`pnpm dev` is `pnpm run dev`."""
    short = _without_run(pattern)
    script = "".join(short[1:2])
    is_script = script[:1].isalpha() and script not in IDLE_TARGETS | {"run"}
    has_both = script in ("test", "start") if pattern[0] == "npm" else pattern[0] in ("pnpm", "yarn")
    return [short, [short[0], "run", *short[1:]]] if has_both and is_script else [pattern]


def _command_match(pattern: list[str], form: list[str], deed: Deed, is_literal: bool) -> int:
    form = _with_force(form)
    is_own_copy = "/" in form[0] and "/" not in pattern[0]  # Such as `.venv/bin/python`.
    if is_own_copy and form[0].rpartition("/")[0] not in _SYSTEM_FOLDERS:
        return NONE
    if not _has_head(pattern, form):
        return NONE if len(pattern) > 2 else RELATED
    if _only_asks(pattern, form):
        return NONE
    wanted, given = _operands(pattern), _operands(form)
    if not _has_rest(pattern, form):
        names_no_branch = wanted[:1] == ["push"] and (len(given) < 3 or given[2] == "HEAD")
        has_flags = _has_rest([word for word in pattern if word not in wanted[1:]], form)
        return DOUBTFUL if names_no_branch and has_flags else RELATED
    is_narrowed_test = "test" in deed.kinds and len(pattern) > 1 and len(given) > len(wanted)
    is_global = pattern[0] in PACKAGE_MANAGERS and {"-g", "--global"} & (set(form) - set(pattern))
    is_filter = deed.after == "|" and len(pattern) == 1 and bool(deed.effect and deed.effect.look)
    is_fallback = deed.after == "||" and pattern[0] != "git"
    is_spared = not is_literal and (is_global or is_fallback)
    return DOUBTFUL if is_narrowed_test or is_filter or is_spared else EXACT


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
        return fits(word.lower(), glob.lower())
    return posixpath.normpath(glob) == posixpath.normpath(word)


def _flags(form: list[str], same: dict[str, str]) -> set[str]:
    """`-rf` is `-r` and `-f`."""
    flags: set[str] = set()
    is_commit = "commit" in form
    for before, word in zip(form, form[1:], strict=False):  # noqa: RUF007
        if is_commit and (before == "--message" or (_is_bundle(before) and before[-1] == "m")):
            continue
        if is_commit and word[:1] == "-" and word[1:2].isalpha():  # What follows one of these is its value.
            word = word[: next((at for at, letter in enumerate(word, 1) if letter in "muFS"), None)]
        if _is_bundle(word) and len(word) <= 5:
            flags |= {f"-{letter}" for letter in word[1:]}
        elif word.startswith("-"):
            flags |= {word, word.partition("=")[0]}
    return {same.get(flag, flag) for flag in flags}


def _is_bundle(word: str) -> bool:
    return word[:1] == "-" and word[1:].isalpha()


def _without_run(form: list[str]) -> list[str]:
    return [form[0], *form[2:]] if form[1:2] == ["run"] and form[2:] else form


def _is_format(form: list[str]) -> bool:
    return program_name(form[0]) in FORMATTERS or bool(_FORMATS().search(" ".join(form[1:3])))


def may_run_checks(deed: Deed) -> bool:
    """A script, or a target such as `make ci`, whose contents the log does not show."""
    if "custom" in deed.kinds:
        return True
    for form in deed.forms:
        program = program_name(form[0])
        is_script = bool(deed.kinds) and any(word.endswith(".sh") for word in form[:2])
        is_target = program in RUNNERS and (len(form) == 1 or _RUNS_MANY().search(" ".join(form[1:4])))
        if is_script or is_target or program in ("pre-commit", "prek", "lefthook", "tox", "nox"):
            return True
    return False
