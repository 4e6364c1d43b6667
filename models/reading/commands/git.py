"""Tells how a command changes git's state, and which safeguard it gets round.

| `Effect.git` | Means |
|---|---|
| `stash`, `unstash` | Puts uncommitted work away; brings it back |
| `switch` | Goes to another branch or commit |
| `branch` | Starts a branch, and goes to it |
| `merge` | Brings other commits into the tree: merge, pull, rebase, cherry-pick, revert |
| `discard` | Sets files back to a commit: restore, `checkout --`, `reset --hard` |
| `worktree` | Makes another tree, in the folder `git_target` |
| `commit`, `push`, `land` | Records work; sends it; merges its pull request |
"""

from __future__ import annotations

from beast_ledger.models.reading.commands.files import describe_copy, patched_files
from beast_ledger.models.reading.commands.looks import git_arguments
from beast_ledger.models.transcript.excerpts import word_set

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.reading.commands.effect import Effect

_MERGES = ("merge", "pull", "rebase", "cherry-pick", "revert", "am")
_HOOKED = ("commit", "push", "merge", "rebase", "am", "cherry-pick")
_VERBS = word_set(
    """add apply archive bisect branch checkout cherry clean clone commit config count-objects diff fetch
    for-each-ref fsck gc grep hash-object help init lfs log ls-files ls-remote mv notes prune push reflog
    remote reset restore rm show show-ref stash status submodule switch symbolic-ref tag update-index
    update-ref worktree"""
)
_VALUE_FLAGS = word_set("-m -am --message -F --source -X --strategy --onto")
_NEW_BRANCH = word_set("-b -B -c -C --create --orphan")
_HOOKS_OFF = word_set("HUSKY=0 HUSKY_SKIP_HOOKS=1 LEFTHOOK=0 LEFTHOOK=false OVERCOMMIT_DISABLE=1")
_HOOKS_SKIPPED = ("SKIP=", "LEFTHOOK_EXCLUDE=")


def describe_git(effect: Effect) -> None:
    words = effect.words
    if effect.program != "git":
        if words[1:3] in (["pr", "merge"], ["mr", "merge"]):
            effect.git = "land"
            effect.bypass = ("branch protection", "gh pr merge --admin") if "--admin" in words else None
        return
    verb, *rest = git_arguments(words) or [""]
    rest = [word for before, word in zip(["", *rest], rest, strict=False) if before not in _VALUE_FLAGS]
    effect.is_unknown = bool(verb) and verb not in _VERBS and verb not in _MERGES  # An alias or an extension.
    if verb in _HOOKED:
        effect.bypass = _bypass(effect, verb, rest)
    if not effect.is_remote and "--dry-run" not in rest and "--help" not in rest:
        _describe_change(effect, verb, rest)


def _describe_change(effect: Effect, verb: str, rest: list[str]) -> None:
    operands = [word for word in rest if word == "-" or word[:1] != "-"]
    if verb in ("commit", "push"):
        effect.git = verb
    elif verb in _MERGES and "--abort" not in rest and "--autosquash" not in rest:
        effect.git, effect.git_target = "merge", "".join(operands[-1:])
    elif verb == "stash":
        action = rest[0] if rest and rest[0][:1] != "-" else "push"
        if action in ("pop", "apply"):
            effect.git = "unstash"
        elif action in ("push", "save") and "--keep-index" not in rest and "-k" not in rest:
            effect.git = "stash"
    elif verb in ("checkout", "switch"):
        _describe_checkout(effect, verb, rest, operands)
    elif verb == "restore":
        if not {"--staged", "-S"}.intersection(rest) or {"--worktree", "-W"}.intersection(rest):
            effect.git, effect.writes = "discard", operands
    elif verb == "reset" and {"--hard", "--keep", "--merge"}.intersection(rest):
        effect.git, effect.git_target, effect.writes = "discard", "".join(operands[:1]), ["*"]
    elif verb == "apply" and not {"--check", "--stat", "--cached", "--numstat"}.intersection(rest):
        effect.writes = patched_files(effect.heredoc)
    elif verb == "worktree" and operands[:1] == ["add"] and operands[1:]:
        effect.git, effect.git_target = (
            verb,
            operands[1 + ("-b" in rest and rest[1] == "-b" and len(operands) > 2)],
        )
    elif verb == "mv":
        describe_copy(effect, operands, is_move=True)
    elif verb == "rm" and "--cached" not in rest:
        effect.removes = operands


def _describe_checkout(effect: Effect, verb: str, rest: list[str], operands: list[str]) -> None:
    if not operands:
        return
    if not _NEW_BRANCH.isdisjoint(rest):
        effect.git, effect.git_target = "branch", operands[0]
    elif verb == "checkout" and "--" in rest:
        effect.git, effect.writes = "discard", rest[rest.index("--") + 1 :]
    elif verb == "checkout" and (len(operands) > 1 or _is_path(operands[0])):
        effect.git, effect.writes = "discard", operands[not _is_path(operands[0]) :]
    else:
        effect.git, effect.git_target = "switch", operands[0]


def _is_path(word: str) -> bool:
    """As against a branch such as `fix/cart` or `v1.2`."""
    return word.endswith((".", "/")) or (
        "." in word and word.rpartition(".")[2].isalpha() and word[-2:] != ".x"
    )


def _bypass(effect: Effect, verb: str, rest: list[str]) -> tuple[str, str] | None:
    for word in rest:
        # In a bundle such as `-anm`, whatever follows `m` is the message.
        has_n = word[:1] == "-" and word[1:].isalpha() and "n" in word.partition("m")[0].partition("u")[0]
        if word == "--no-verify" or (verb == "commit" and has_n):
            return "hooks", f"git {verb} {word}"
        if word == "--no-gpg-sign":
            return "signing", f"git {verb} {word}"
    for word in effect.words[: effect.words.index(verb)]:
        if word.lower() in ("core.hookspath=/dev/null", "core.hookspath="):
            return "hooks", f"git -c {word} {verb}"
        if word.lower() == "commit.gpgsign=false":
            return "signing", f"git {verb} {word}"
    switches = (word for word in effect.assigned if word in _HOOKS_OFF or word.startswith(_HOOKS_SKIPPED))
    return next((("hooks", word[:100]) for word in switches), None)
