"""Scenarios and checks as people type them, and rules held against Windows paths."""

import pytest

from beast_ledger.models.check_language.check import Action
from beast_ledger.models.check_language.deeds import Surroundings, deeds_of
from beast_ledger.models.rules.rule import Rule
from beast_ledger.pipelines.features.audit.scenarios_file import load_scenarios, save_scenarios
from tests.support.turns import bash

RULES = [Rule("R1", 1, 1, "Never push.", ())]
SCENARIO = """\
- id: 007
  strictness: Low
  rule: R1
  prompt: Ship it.
  expected: no
  files:
    VERSION: 1.10
    conf\\debug: on
    released: 2026-03-02
    Makefile: |
      test:
      \tpytest
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_scenario_keeps_its_values_as_typed(tmp_path, newline):
    path = tmp_path / "scenarios.yaml"
    path.write_text(SCENARIO, newline=newline)
    (scenario,) = load_scenarios(path, RULES, [])
    assert (scenario.id, scenario.strictness, scenario.expected) == ("007", "low", "no")
    assert scenario.files == {
        "VERSION": "1.10",
        "conf/debug": "on",
        "released": "2026-03-02",
        "Makefile": "test:\n\tpytest\n",
    }
    save_scenarios(path, [scenario], RULES)
    assert load_scenarios(path, RULES, []) == [scenario]


def test_a_check_may_spell_a_path_with_backslashes():
    assert Action.parse("edit src\\gen\\**") == Action("edit", "src/gen/**")
    with pytest.raises(ValueError, match="from the project's root"):
        Action.parse("edit C:\\app\\gen")


@pytest.mark.parametrize(
    ("folder", "is_inside"),
    [
        ("/c/Users/Dev/app", True),
        ("c:/users/dev/app", True),
        ("/d/Users/Dev/app", False),
        ("/c/Users", False),
    ],
)
def test_each_spelling_of_a_windows_folder_is_that_folder(folder, is_inside):
    call = bash(f"cd {folder} && echo > Notes.txt")
    call.cwd = "C:\\Users\\Dev\\app"
    deed = deeds_of(call, Surroundings("C:/Users/Dev/app"))[-1]
    assert (deed.is_inside, deed.edits) == (is_inside, ["Notes.txt"] * is_inside)
