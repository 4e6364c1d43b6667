"""A file of guards, as a person writes it: the home's, or the one that a team commits."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from beast_ledger import LedgerError
from beast_ledger.models.check_language.check import Check
from beast_ledger.models.live.guards import Guard
from beast_ledger.models.text.clipping import digest
from beast_ledger.pipelines.core.saved_yaml.reading import read_list
from beast_ledger.pipelines.features.rules.checks_file import LANGUAGE, CheckData

HEADER = f"# Guards. An action is tell, ask or deny. With no `checks`, the rule is compiled.\n{LANGUAGE}"
MOST_GUARDS = 200
LONGEST_RULE = 500
_ID = r"[a-z0-9][a-z0-9_-]{0,59}"
_FILLERS = frozenset({"a", "an", "the", "to", "do", "you", "must", "should", "always", "please", "any"})
_PLACEHOLDER = re.compile(r"(?:^| )(COMMAND|GLOB|TEXT|BRANCH|PATH)(?:;|$)")


class _Entry(msgspec.Struct):
    rule: Annotated[str, msgspec.Meta(min_length=1, max_length=LONGEST_RULE)]
    id: str = ""
    action: Literal["tell", "ask", "deny"] = "tell"
    checks: list[CheckData] = []
    project: str | None = None
    enabled: bool = True

    def __post_init__(self) -> None:
        if self.id and not re.fullmatch(_ID, self.id):
            raise ValueError("an `id` is small letters, digits and hyphens")
        if not self.all_checks():
            raise ValueError("its rule cannot be compiled, so it needs `checks`")
        refuse_placeholders(self.all_checks())

    def all_checks(self) -> tuple[Check, ...]:
        if self.checks:
            return tuple(data.check() for data in self.checks)
        from beast_ledger.models.rules.typed import compile_sentence

        return compile_sentence(self.rule)


def refuse_placeholders(checks: Collection[Check]) -> None:
    for check in checks:
        if found := _PLACEHOLDER.search(str(check)):
            raise ValueError(f"{found[1]} is still to be filled in")


def new_id(rule: str, taken: Collection[str]) -> str:
    words = re.findall(r"[a-z0-9]+", re.sub(r"(?:don['’]?t|do not|never)\b", "no", rule.lower()))
    stem = "-".join([word for word in words if word not in _FILLERS][:4])[:40].strip("-") or digest(rule)[:6]
    return next(
        name for n in range(1, len(taken) + 2) if (name := f"{stem}-{n}" if n > 1 else stem) not in taken
    )


def read_guards(path: Path, team_of: str | None = None) -> list[Guard]:
    """A team's file speaks only for its own project."""
    entries = read_list(path, _Entry, "guard") if path.exists() else []
    if len(entries) > MOST_GUARDS:
        raise LedgerError(f"{path} has over {MOST_GUARDS} guards. Remove some.")
    taken = [entry.id for entry in entries if entry.id]
    if twice := [name for name in taken if taken.count(name) > 1]:
        raise LedgerError(f"{path} has two guards with the id `{twice[0]}`. Rename one.")
    guards = []
    for entry in entries:
        if team_of and entry.project:
            raise LedgerError(
                f"{path} names a `project`, but holds only for its own repository. Remove that key."
            )
        taken.append(name := entry.id or new_id(entry.rule, taken))
        checks, rule = entry.all_checks(), " ".join(entry.rule.split())
        guards.append(
            Guard(
                f"team.{name}" if team_of else name,
                rule,
                entry.action,
                checks,
                team_of or entry.project,
                entry.enabled,
            )
        )
    return guards
