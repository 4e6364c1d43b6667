"""Fills in what a command does when it does more than look."""

from __future__ import annotations

from beast_ledger.models.commands.checks import describe_check
from beast_ledger.models.commands.files import describe_files
from beast_ledger.models.commands.git import describe_git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.commands.effect import Effect


def describe(effect: Effect, piped_from: Effect | None) -> None:
    if effect.program in ("git", "gh", "glab"):
        describe_git(effect)
    if not effect.is_remote:
        describe_files(effect, piped_from)
    if effect.words and not effect.writes:
        describe_check(effect)
