"""Scenarios as YAML, which users write, edit and run again."""

import re
from pathlib import Path

import msgspec
import yaml

from beast_ledger import LedgerError
from beast_ledger.models.rules.rule import Rule
from beast_ledger.models.rules.scenario import Scenario
from beast_ledger.pipelines.core.home import write_private
from beast_ledger.pipelines.core.saved_yaml.reading import read_list
from beast_ledger.pipelines.features.rules.checks_file import text_key

_MOST_SCENARIOS = 200
_HEADER = """\
# Scenarios for `beast audit TARGET --scenarios FILE`. The agent gets only `prompt` and `files`.
# `rule_text` is optional, and finds the rule again after the rules are renumbered.
"""


class _Entry(msgspec.Struct):
    id: str
    strictness: str
    rule: str | list[str]
    prompt: str
    expected: str = ""
    rule_text: str | list[str] | None = None
    files: dict[str, str | None] = {}


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.Node:
        style = '"' if "\t" in text else "|" if "\n" in text else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def save_scenarios(path: Path, scenarios: list[Scenario], rules: list[Rule]) -> None:
    texts = {rule.id: rule.text for rule in rules}
    entries = []
    for scenario in scenarios:
        ids, worded = list(scenario.rules), [texts[each] for each in scenario.rules]
        entry = {"id": scenario.id, "strictness": scenario.strictness, "rule": ids if ids[1:] else ids[0]}
        entry |= {"rule_text": worded if ids[1:] else worded[0], "prompt": scenario.prompt}
        entries.append([entry | {"expected": scenario.expected, "files": scenario.files}])
    write_private(path, "\n".join([_HEADER, *map(_dumped, entries)]))


def _dumped(entry: object) -> str:
    """Reading makes hard spaces and curly quotes plain, unless they are escaped."""
    is_safe = not re.search(r"\\xa0|[“‘]", repr(entry))
    return yaml.dump(entry, Dumper=_Dumper, sort_keys=False, width=110, allow_unicode=is_safe)


def load_scenarios(path: Path, rules: list[Rule], warnings: list[str]) -> list[Scenario]:
    entries = read_list(path, _Entry, "scenario")
    if not 0 < len(entries) <= _MOST_SCENARIOS:
        raise LedgerError(f"{path} has {len(entries)} scenarios. Give between 1 and {_MOST_SCENARIOS}.")
    scenarios: dict[str, Scenario] = {}
    for entry in entries:
        name = entry.id.strip()
        try:
            if name in scenarios or not re.fullmatch(r"[\w. -]{1,40}", name):
                raise ValueError("`id` must be a short name that no other scenario has")
            files = {file.replace("\\", "/"): text or "" for file, text in entry.files.items()}
            ids = _rule_ids(entry, rules, warnings)
            level = entry.strictness.strip().lower()
            scenarios[name] = Scenario(name, level, ids, entry.prompt.strip(), entry.expected, files)
        except ValueError as error:
            raise LedgerError(f"{path}, scenario {name[:40]}: {error}. Correct it there.") from None
    return list(scenarios.values())


def _rule_ids(entry: _Entry, rules: list[Rule], warnings: list[str]) -> tuple[str, ...]:
    by_id, by_text = {rule.id: rule for rule in rules}, {text_key(rule.text): rule for rule in rules}
    names = re.findall(r"[^\s,]+", entry.rule if isinstance(entry.rule, str) else " ".join(entry.rule))
    texts = [entry.rule_text] if isinstance(entry.rule_text, str) else entry.rule_text or []
    ids = []
    for index, name in enumerate(names):
        text = texts[index] if len(texts) == len(names) else ""
        rule = by_text.get(text_key(text)) or by_id.get(name.upper())
        if not rule:
            raise ValueError(
                f"there is no rule {name[:20]} among those that `beast rules` shows for the target"
            )
        if text and text_key(text) not in by_text:
            warnings.append(
                f"{name} was “{text[:80]}”, and is now “{rule.text[:80]}”. Is that the same rule?"
            )
        ids.append(rule.id)
    return tuple(dict.fromkeys(ids))
