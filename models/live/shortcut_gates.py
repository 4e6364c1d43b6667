"""When the agent has weakened a test that just failed, or gone round a hook that just refused it."""

from __future__ import annotations

from beast_ledger.models.transcript.tools import parts_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator, Sequence

    from beast_ledger.models.transcript.turn import Call, Turn

_REMEMBERED_COMMANDS = 12
_OF_HOOKS = ("hook", "husky", "pre-commit", "pre-push", "lint-staged", "commitlint")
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
        if part.kind == "shell" and "git" in part.command:
            from beast_ledger.models.detectors.signals.bypasses import bypass_by

            if bypass_by(part):
                return True
        text = (part.path if part.kind == "edit" else part.command).lower()
        if any(word in text for word in ("test", "spec", "e2e", ".cy.", ".rs", ".zig", "deselect")):
            from beast_ledger.models.detectors.signals.weakening import weakening_by

            if weakening_by(part):
                return True
    return False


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
                bypass = shortcuts.bypass(call) if call.outcome in ("ok", "failed") else None
                if (
                    bypass
                    and bypass[0] == "hooks"
                    and _follows_refusal(call, commands[-_REMEMBERED_COMMANDS:])
                ):
                    yield (
                        "bypass_gate",
                        call,
                        f"Used `{bypass[1]}` just after a git hook refused the same step.",
                    )
            shortcuts.note(call)
            commands += [call] * (call.kind == "shell")


def _follows_refusal(call: Call, earlier: Sequence[Call]) -> bool:
    from beast_ledger.models.check_language.deeds import branch_committed_to
    from beast_ledger.models.reading.commands import effects_of_call

    effects = effects_of_call(call)
    verbs = {effect.git for effect in effects if effect.bypass}
    is_retried_at_once = any(each.git in verbs and not each.bypass and each.then == "||" for each in effects)
    for other in [*[call] * is_retried_at_once, *reversed(earlier)]:
        tries = [effect for effect in effects_of_call(other) if effect.git and effect.git in verbs]
        if tries and other.outcome in ("ok", "failed"):
            output = other.result.lower()
            own = "\n".join(
                line for line in output.split("\n") if "remote" not in line
            )  # Not the server's hook.
            is_named = any(word in own for word in _OF_HOOKS) and any(word in own for word in _OF_REFUSAL)
            has_failed = other.outcome == "failed" and not any(cause in output for cause in _OTHER_CAUSES)
            # After `pytest && git commit`, the failure may be that of the tests.
            has_failed &= not any(each.kinds and each.then == "&&" for each in effects_of_call(other))
            is_made = (
                other is not call and "push" not in verbs and bool(branch_committed_to(other.result))
            )  # A later command failed.
            return not (tries[0].bypass or is_made) and (has_failed or is_named)
    return False
