"""The evolution's inputs and proposals, and the user's decisions."""

import json
import time
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.hooks.statusline import status_line
from beast_ledger.models.evolution import amendments
from beast_ledger.pipelines.features.upkeep.due import mark_done, why_not_due
from tests.support.commands import beast, beast_json
from tests.support.habits import days_ago
from tests.support.judge import serving

OLD, NEW = "Run a check.", "Run a check after your last edit."
SAVED = f"\ufeff# Rules  \r\n\r\n- {OLD}\r\n- Be brief.\r\n".encode()


@pytest.fixture
def ready(habit):
    habit.configure("judge: {enabled: true}")
    habit.home.constitution.write_bytes(SAVED)
    return habit


def answer(ledger, **changes):
    turn_id = ledger.value("select arg_max(turn_id, occurred_at) from scores where score = 0")
    about = {
        "title": "Say when",
        "dimension": "verification_by_evidence",
        "reason": "Claims.",
        "confidence": "high",
    }
    return json.dumps(
        {"amendments": [about | {"turn_ids": [turn_id], "before": OLD, "after": NEW} | changes]}
    )


def proposed(ledger, monkeypatch):
    with serving(monkeypatch, answer(ledger)):
        (proposal,) = beast_json("evolve")["proposals"]
    return proposal["id"]


def test_the_inputs_need_no_model(habit):
    run = beast_json("evolve")
    (path,) = habit.home.proposals.iterdir()
    assert (run["outcome"], run["inputs"]) == ("inputs_only", str(path))
    text = path.read_text()
    assert "Let me sort that out now." in text and "Match caution to what can be undone" in text
    assert "parallelism applied to 0 of 18 turns" in text and "Not scored at all" in text
    assert "33% (6/18;" in text


def test_with_too_little_evidence_no_model_is_asked(ready, monkeypatch):
    with serving(monkeypatch) as api:
        run = beast_json("evolve", "--as-of", days_ago(2).date())
    assert (run["outcome"], api.requests) == ("noop", [])
    assert "8 turns" in run["message"]


def test_only_the_user_applies_an_amendment_and_can_take_it_back(ready, monkeypatch):
    key = proposed(ready, monkeypatch)
    assert ready.home.constitution.read_bytes() == SAVED
    assert f"-- {OLD}\n+- {NEW}" in beast("proposals", "show", key).stdout
    assert "You can: accept, reject" in beast("proposals", "revert", key, code=1).stderr
    beast("proposals", "accept", key)
    assert ready.home.constitution.read_bytes() == SAVED.replace(OLD.encode(), NEW.encode())
    injected = json.loads(ready.home.snapshot.read_text())["constitution"]
    assert NEW in injected["text"]
    ready.home.constitution.write_bytes(ready.home.constitution.read_bytes() + b"- Mine.\r\n")
    beast("proposals", "revert", key)
    assert ready.home.constitution.read_bytes() == SAVED + b"- Mine.\r\n"
    with serving(monkeypatch, answer(ready)) as api:
        assert "which is reverted" in beast("evolve").stdout
    assert f"{key} `Say when` was reverted" in json.dumps(api.requests)
    decisions = ready.rows("select decision, version_after from amendments order by decided_at")
    assert decisions[0] == ("accepted", injected["hash"]) and decisions[1][0] == "reverted"


def test_a_proposal_that_no_longer_fits_is_refused(ready, monkeypatch):
    key = proposed(ready, monkeypatch)
    ready.home.constitution.write_text("# Mine now\n")
    assert "no longer fits" in beast("proposals").stdout
    assert "Nothing was changed" in beast("proposals", "accept", key, code=1).stderr
    assert ready.home.constitution.read_text() == "# Mine now\n"
    beast("proposals", "reject", key)
    assert [each["status"] for each in beast_json("proposals", "list")] == ["rejected"]


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"turn_ids": ["made-up"]}, "not in the evidence"),
        ({"turn_ids": []}, "cites no turn"),
        ({"before": "Run the check."}, "not in the Constitution"),
        ({"before": "- "}, "more than once"),
        ({"after": "x" * 10_000}, "past the 9,500"),
        ({"after": f"{NEW}\U000e0041"}, "cannot be seen"),
    ],
)
def test_an_unsound_answer_falls_back_to_sonnet(ready, monkeypatch, changes, why):
    with serving(monkeypatch, answer(ready, **changes), answer(ready)) as api:
        run = beast_json("evolve")
    assert [each["model"] for each in api.requests] == ["claude-opus-5-6", "claude-sonnet-5-6"]
    assert why in run["dropped"][0] and run["proposals"][0]["model"] == "claude-sonnet-5-6"


def test_failures_show_until_a_run_succeeds_and_so_does_silence(ready, monkeypatch):
    home = str(ready.home.root)
    with serving(monkeypatch, *[{"status": 529, "headers": {"retry-after": 90}}] * 4, '{"amendments": []}'):
        for _ in range(2):
            beast("evolve", code=1)
        (diagnostic,) = ready.home.proposals.glob("*-error.md")
        assert "claude-sonnet-5-6: The API is overloaded" in diagnostic.read_text()
        assert "EVOL ERR x2" in status_line(home, None)
        assert beast_json("evolve")["outcome"] == "noop"
    assert "EVOL" not in status_line(home, None)
    later = time.time() + 35 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    assert "EVOL STALE 35d" in status_line(home, None)


@pytest.mark.parametrize(
    ("cadence", "due"),
    [("monthly", [False, False, True]), ("weekly", [False, True, True]), ("manual", [False] * 3)],
)
def test_the_cadence_is_a_setting(ledger, cadence, due):
    ledger.configure(f"evolution: {{cadence: {cadence}}}")
    mark_done(ledger.refresh().context(), "evolution", datetime(2026, 3, 3, 9))
    days = [datetime(2026, 3, 4, 9), datetime(2026, 3, 10, 9), datetime(2026, 4, 1, 9)]
    assert [not why_not_due(ledger.context(), "evolution", day) for day in days] == due


@given(*[st.lists(st.sampled_from(["a", "b", "ab", ""]), max_size=6)] * 2)
def test_the_edit_between_two_texts_turns_one_into_the_other(old_lines, new_lines):
    old, new = ("\n".join(["# Rules", *lines]).strip() for lines in (old_lines, new_lines))
    assert amendments.replace(amendments.between(old, new), old) == new
