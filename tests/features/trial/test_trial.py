"""A trial's statistics, and its verdict on planted sessions."""

import math
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.hooks import files
from beast_ledger.models.demo.transcript import bash, read
from beast_ledger.models.trial import sequential, verdict
from beast_ledger.models.trial.assignment import arm_of
from beast_ledger.pipelines.features.trial.log import log_start
from beast_ledger.pipelines.outputs.snapshot import publish_snapshot
from beast_ledger.reports.trial.model import Trial
from benchmarks.trial import first_claim
from tests.support.commands import beast, beast_json
from tests.support.habits import days_ago, history_with_habit
from tests.support.transcripts import checked_fix, save, session, unchecked_fix


def test_the_hash_splits_sessions_as_asked_and_each_salt_differently():
    first, second = ([arm_of(salt, f"s{n}", 0.3) == "treated" for n in range(4_000)] for salt in "ab")
    assert sum(first) == pytest.approx(1_200, abs=90)
    assert sum(a and b for a, b in zip(first, second, strict=True)) == pytest.approx(360, abs=60)


def test_repeated_looks_rarely_claim_what_is_not_there():
    assert sum(first_claim(seed, 200, 20, (0.3, 0.3))[0] < math.inf for seed in range(40)) <= 2


@pytest.mark.parametrize(
    ("rates", "token_factor", "expected"),
    [
        ((0.1, 0.3), 1, ("helps", "leaks")),
        ((0.5, 0.3), 1, ("harms", "leaks")),
        ((0.3, 0.3), 5, ("harms", "tokens")),
    ],
)
def test_a_planted_effect_is_recovered(rates, token_factor, expected):
    _, finding = first_claim(1, 1_500, 50, rates, token_factor=token_factor)
    assert (finding.verdict, finding.decided_by) == expected
    assert finding.effects["leaks"].low < rates[0] - rates[1] < finding.effects["leaks"].high


def test_no_useful_effect_needs_the_data_to_rule_one_out():
    def finding(count):
        arm = [{"leaks": (2 + n % 3, 10)} for n in range(count)]
        return verdict.judge(arm, arm, ["leaks"], 20)

    assert [finding(count).verdict for count in (9, 20, 200)] == [
        *["not_enough_data"] * 2,
        "no_useful_effect",
    ]
    assert 100 < finding(20).sessions_more < 400


@given(*[st.lists(st.tuples(st.integers(0, 50), st.integers(0, 30)), max_size=30)] * 2)
def test_swapping_the_arms_mirrors_the_interval(treated, control):
    there, back = sequential.effect(treated, control, 0.03, 20), sequential.effect(control, treated, 0.03, 20)
    assert (there.low is None) == (back.high is None)
    assert there.low is None or (
        there.low == pytest.approx(-back.high) and there.low < there.value < there.high
    )


def planted(ledger, projects, feedback, play, count=15, is_delivered=True):
    """A trial of the last days, with the rows that the hooks and the client would have written."""
    outcomes, start = verdict.outcomes_of(feedback), days_ago(3).timestamp()
    dimensions = ["verification_by_evidence"]
    log_start(ledger.home, Trial("tr_a", feedback, None, "salt", 0.5, outcomes, dimensions, 5, 99, 9, start))
    for number in range(2 * count + 1):
        arm = "treated" if number % 2 else "control"
        transcript = session(number, days_ago(2 if number else 5) + timedelta(minutes=number))
        call_id = play(transcript, arm)
        at = datetime.fromisoformat(transcript.rows[0]["timestamp"]).timestamp() + 0.5
        event = "PostToolBatch" if call_id else "SessionStart"
        said = [{"kind": feedback, "text": "The text on trial."}] if arm == "treated" else []
        if said and is_delivered:
            shown = {"type": "hook_additional_context", "content": ["The text on trial."], "hookEvent": event}
            transcript.add("attachment", attachment=shown | {"hookName": event})
        moment = {
            "id": "tr_a",
            "arm": arm,
            "probability": 0.5,
            "eligible": [{"kind": feedback, "tool_call_id": call_id}],
        }
        row = {"v": 1, "id": f"h{number}", "event": event, "at": at, "session_id": transcript.session_id}
        files.append_row(
            str(ledger.home.raw_hooks / f"{transcript.session_id}.jsonl"),
            row | {"said": said, "trial": moment},
        )
        save(projects, transcript)


def worse_with_it(transcript, arm):
    for number in range(5):
        (unchecked_fix if number < (4 if arm == "treated" else 1) else checked_fix)(transcript)


def test_harm_leads_to_the_command_that_ends_it_wherever_the_user_looks(ledger, projects):
    planted(ledger, projects, "constitution", worse_with_it)
    status = beast_json("trial", "status")
    assert (status["verdict"], status["sessions"]["earlier"], status["is_balanced"]) == ("harms", 1, True)
    leaks = status["effects"]["leaks"]
    assert (leaks["treated"], leaks["control"]) == pytest.approx((0.8, 0.2))
    assert list(status["effects"]) == ["leaks", "corrections", "tokens", "interruptions", "abandoned"]
    publish_snapshot(ledger.home)
    command = "`beast trial stop && beast switch constitution off`"
    for arguments in (["status"], ["trial", "status"], ["digest", "--as-of", days_ago(2).date()]):
        assert command in beast(*arguments).stdout
    assert "Trial of the Constitution: harms" in open(beast_json("evolve")["inputs"]).read()  # noqa: SIM115
    assert "is running" in beast("trial", "start", "drift", code=1).stderr
    beast("trial", "stop")
    assert "`beast switch constitution off`" in beast("status").stdout
    beast("switch", "constitution", "off")
    assert beast_json("status")["advice"] == []


def test_a_text_that_never_arrived_gets_no_verdict(ledger, projects):
    planted(ledger, projects, "constitution", worse_with_it, is_delivered=False)
    status = beast_json("trial", "status")
    assert status["verdict"] == "not_enough_data" and "beast doctor" in status["problems"][0]


def test_a_nudge_is_judged_by_the_12_calls_after_it(ledger, projects):
    def play(transcript, arm):
        transcript.prompt("Run the tests.")
        failing = bash("pytest", "FAILED test_total.py - AssertionError: 3 != 4\n1 failed", 1)
        *_, (alerted,) = (transcript.respond("", failing) for _ in range(4))
        transcript.use(*([read("/home/dev/app/total.py")] if arm == "treated" else [failing] * 12))
        transcript.respond("That is as far as I got.")
        return alerted

    planted(ledger, projects, "spiral", play, count=20)
    effects = beast_json("trial", "status")["effects"]
    assert (effects["unrecovered"]["treated"], effects["unrecovered"]["control"]) == (0, 1)
    assert effects["unrecovered"]["high"] < 0


def test_start_estimates_from_the_users_own_pace(ledger, projects):
    assert "too few such sessions" in beast("trial", "start", "drift", "--dry-run").stdout
    history_with_habit(projects, days=range(1, 15))
    plan = beast_json("trial", "start", "drift", "--dry-run")
    assert 20 < plan["sessions_planned"] < 200
    assert plan["days_planned"] == pytest.approx(plan["sessions_planned"], rel=0.1)  # One session a day.
    assert beast_json("trial", "status") is None
    assert "not installed" in beast("trial", "start", "action-gate").stderr
    assert "Give a proposal's id" in beast("trial", "start", "amendment", code=2).stderr
