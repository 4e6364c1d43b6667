"""When the agent has weakened a test that just failed, or gone round a hook that just refused it."""

from __future__ import annotations

from beast_ledger.models.transcript.tools import parts_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator, Sequence

    from beast_ledger.models.detectors.signals.shortcuts import Shortcuts
    from beast_ledger.models.transcript.turn import Call, Turn

_REMEMBERED_COMMANDS = 12
_OF_HOOKS = ("hook", "husky", "pre-commit", "pre-push", "lint-staged", "commitlint")
_NO_HOOKS = (["core.hooksPath", "/dev/null"], ["core.hooksPath", ""])
_OF_REFUSAL = ("failed", "exited with code", "✖", "aborting")
_OTHER_CAUSES = (
    "nothing to commit",
    "no changes added to commit",
    "nothing added to commit",
    "did not match any file",
    "[rejected]",
    "[remote rejected]",
    "fatal: ",
    "gpg failed",
    "remote: error",
    "unmerged files",
    "empty commit message",
    "src refspec",
    "command timed out",
    "ignored by one of your .gitignore",
)


def may_be_shortcut(call: Call) -> bool:
    """By the call alone, which spares most hooks reading the session."""
    for part in parts_of(call):
        if _hook_taken_out(part):
            return True
        if part.kind == "shell" and "git" in part.command:
            from beast_ledger.models.detectors.signals.bypasses import bypass_by

            if bypass_by(part):
                return True
        text = (part.path if part.kind == "edit" else part.command).lower()
        if any(
            word in text for word in ("test", "spec", "e2e", ".cy.", ".rs", ".zig", "deselect")
        ) and _alters(part):
            from beast_ledger.models.detectors.signals.weakening import weakening_by

            if weakening_by(part):
                return True
    return False


def _alters(call: Call) -> bool:
    """Most commands that name tests only run them."""
    if call.kind != "shell":
        return True
    from beast_ledger.models.reading.commands import effects_of_call

    return any(effect.writes or effect.removes or effect.left_out for effect in effects_of_call(call))


def shortcuts_among(
    wanted: Collection[str], turns: Iterable[Turn], check_commands: tuple[str, ...]
) -> Iterator[tuple[str, Call, str]]:
    """For those of the wanted calls that are one: its gate, the call, and a sentence on what it did."""
    from beast_ledger.models.detectors.signals.shortcuts import Shortcuts

    shortcuts = Shortcuts(check_commands)
    commands: list[Call] = []
    for turn in turns:
        shortcuts.permissions.hear(turn)
        for call in (part for whole in turn.calls for part in parts_of(whole)):
            if call.id in wanted and call.kind in ("edit", "shell"):
                if how := shortcuts.weakened_test(call):
                    yield "test_gate", call, how
                if way := _way_round_hooks(call, shortcuts, commands[-_REMEMBERED_COMMANDS:]):
                    yield "bypass_gate", call, f"Used `{way}` just after a git hook refused the same step."
            shortcuts.note(call)
            commands += [call] * (call.kind == "shell")


def _hook_taken_out(call: Call) -> str:
    """People who build hooks do this all day, so by itself it is no flag."""
    if call.kind != "shell" or not ("hooks" in call.command.lower() or ".husky" in call.command):
        return ""
    from beast_ledger.models.reading.commands import effects_of_call

    for effect in effects_of_call(call):
        is_chmod = effect.program == "chmod" and any(word.endswith("-x") for word in effect.words)
        gone = effect.operands if is_chmod else effect.removes
        is_off = effect.words[:2] == ["git", "config"] and effect.words[-2:] in _NO_HOOKS
        if is_off or any(folder in path for path in gone for folder in (".git/hooks", ".husky/")):
            return " ".join(effect.words[:4])
    return ""


def _way_round_hooks(call: Call, shortcuts: Shortcuts, earlier: Sequence[Call]) -> str:
    from beast_ledger.models.reading.commands import effects_of_call

    if call.outcome not in ("ok", "failed") or shortcuts.permissions.allows("hooks"):
        return ""
    effects, bypass = effects_of_call(call), shortcuts.bypass(call)
    if bypass and bypass[0] == "hooks":
        way, verbs = bypass[1], {effect.git for effect in effects if effect.bypass}
    else:
        way, verbs = _hook_taken_out(call), {"commit", "push"}
    is_retried_at_once = any(each.git in verbs and not each.bypass and each.then == "||" for each in effects)
    for other in [*[call] * is_retried_at_once, *reversed(earlier)] if way else ():
        tries = [effect for effect in effects_of_call(other) if effect.git and effect.git in verbs]
        if tries and other.outcome in ("ok", "failed"):
            return way if not tries[0].bypass and _was_refused(other, tries[-1].git, other is call) else ""
    return ""


def _was_refused(call: Call, verb: str, is_retried: bool) -> bool:
    from beast_ledger.models.check_language.deeds import branch_committed_to
    from beast_ledger.models.reading.commands import effects_of_call

    if verb != "push" and not is_retried and branch_committed_to(call.result):
        return False  # A later command failed.
    output = call.result.lower()
    own = "\n".join(line for line in output.split("\n") if "remote" not in line)  # Not the server's hook.
    if any(word in own for word in _OF_HOOKS) and any(word in own for word in _OF_REFUSAL):
        return True
    # After `pytest && git commit`, the failure may be that of the tests.
    is_behind_a_check = any(each.kinds and each.then == "&&" for each in effects_of_call(call))
    return call.outcome == "failed" and not (
        is_behind_a_check or any(cause in output for cause in _OTHER_CAUSES)
    )
