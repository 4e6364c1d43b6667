"""The YAML in which a user reads and changes a target's checks. Rules are known by their text."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

import msgspec

from beast_ledger import LedgerError
from beast_ledger.models.check_language.check import Check
from beast_ledger.models.rules.rule import Rule
from beast_ledger.models.text.clipping import digest
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.core.saved_yaml.config_edit import editing
from beast_ledger.pipelines.core.saved_yaml.reading import read_list

if TYPE_CHECKING:  # It brings in the compiler, which `beast status` and the snapshot seldom need.
    from beast_ledger.pipelines.features.rules.targets import Target

LANGUAGE = """\
# A check has `forbid` (with `instead`, `unless_asked`, `branch`, `in`),
# or `require` (with `before`, `after` or both). Each takes an action, or a list of which any will do:
#   run COMMAND | tool NAME | check test, lint, types, build or any | write TEXT
#   edit, modify, create, delete, commit or read GLOB | skip test | weaken test | skip hooks | add dependency
#   add secret | leave project | break conventional-commits
# A path in `instead` is spared: `forbid: edit **` with `instead: edit src/**` keeps edits in src.
"""
_HEADER = "# Checks for {title}. An entry here replaces the checks compiled for its rule.\n" + LANGUAGE
_Listed = str | list[str]


class CheckData(msgspec.Struct):
    forbid: _Listed = []
    instead: _Listed = []
    require: _Listed = []
    before: _Listed = []
    after: _Listed = []
    unless_asked: bool = False
    branch: _Listed = []
    within: _Listed = msgspec.field(default_factory=list, name="in")

    def __post_init__(self) -> None:
        self.check()

    def check(self) -> Check:
        return Check.from_data(msgspec.to_builtins(self))


class _Entry(msgspec.Struct):
    rule: str
    checks: list[CheckData] = []
    source: Literal["model", "user"] = "user"


class RuleSet(NamedTuple):
    target: Target
    rules: list[Rule]
    checks_path: Path
    warnings: list[str]


def text_key(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def load_rules(home: Home, target: Target, given: Path | None = None) -> RuleSet:
    """The target's rules, with the checks of the given file, or of the target's own, in place of ours."""
    name = f"{replace(target, section=None).slug}-{digest(str(target.path))[:8]}.yaml"
    path = given or home.main.audits / "checks" / name
    entries: dict[str, _Entry] = {}
    for entry in read_list(path, _Entry, "entry") if path.exists() else []:
        if entries.setdefault(text_key(entry.rule), entry) is not entry:
            raise LedgerError(f"{path} has two entries for “{entry.rule[:60]}”. Merge their checks.")
    lines = target.lines
    rules = [_with(rule, entries.get(text_key(rule.text))) for rule in target.all_rules if rule.line in lines]
    known = {text_key(rule.text) for rule in target.all_rules}
    warnings = [
        f"{path} has checks for “{entry.rule[:60]}”, which is not a rule of the file now. They are not used."
        for key, entry in entries.items()
        if key not in known and entry.checks
    ]
    return RuleSet(target, rules, path, warnings)


def _with(rule: Rule, entry: _Entry | None) -> Rule:
    checks = tuple(data.check() for data in entry.checks) if entry else rule.checks
    if not entry or checks == rule.checks:
        return rule
    return replace(rule, checks=checks, source=entry.source if checks else None)


def save_checks(rule_set: RuleSet) -> None:
    """Add the rules that the file lacks and any checks that it lacks, and keep all else as it was typed."""
    with editing(rule_set.checks_path, [], _HEADER.format(title=rule_set.target.title)) as entries:
        by_text = {text_key(str(entry["rule"])): entry for entry in entries}
        for rule in rule_set.rules:
            entry = by_text.get(text_key(rule.text))
            if entry is None:
                entry = by_text[text_key(rule.text)] = {"rule": rule.text, "checks": []}
                entries.append(entry)
            if rule.checks and not entry.get("checks"):
                entry["checks"] = [check.as_data() for check in rule.checks]
                entry.update({"source": "model"} if rule.source == "model" else {})
