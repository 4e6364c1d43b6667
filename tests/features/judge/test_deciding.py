"""The judge on the turns that the scorers are unsure of, through the real SDK and the real client."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from beast_ledger.models.demo.transcript import edit
from beast_ledger.pipelines.background import run_due
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.features.judge.wish import Wish
from beast_ledger.pipelines.features.upkeep.due import CADENCES, mark_done
from beast_ledger.pipelines.warehouse.reader import open_ledger
from benchmarks.judge_cost import deciding_cost
from tests.support.client.scripted_api import tool
from tests.support.commands import BEAST, beast, beast_json
from tests.support.doubts import fit
from tests.support.judge import PASS, always, answer, judge, serving, with_client
from tests.support.transcripts import save, session, unchecked_fix

SCORES = "select turn_id, score, source from scores where dimension = 'verification_by_evidence'"
SAMPLE = always(scope=PASS)


@pytest.fixture(autouse=True)
def _scorers(monkeypatch):
    fit(monkeypatch)


def history(projects, *replies, total=None, start=timedelta(1)):
    """A turn for each reply, and then plain ones, by default enough that each reply may be sent."""
    made = session(start=datetime.now(UTC) - start, slowness=0.01)
    turn_ids = [unchecked_fix(made, reply) for reply in replies]
    for _ in range((total or 3 * len(replies)) - len(replies)):
        made.prompt("And?")
        made.respond("Nothing.")
    save(projects, made)
    return made, turn_ids


def answers(*claims, correction="unsure", quote=""):
    given = enumerate(claims, 1)
    return {
        "answers": [{"id": n, "correction": correction, "claim": claim, "quote": quote} for n, claim in given]
    }


def batch(*claims, **rest):
    return {"content": json.dumps(answers(*claims, **rest))}


def batches(api):
    sent = (request["messages"][0]["content"] for request in api.requests)
    return [json.loads(text) for text in sent if text.startswith("[")]


def test_its_decisions_change_scores_and_flags_but_not_the_offline_figures(ledger, projects, monkeypatch):
    chances = ("0.5", "0.45", "0.65", "0.7", "0.75", "0.9")
    _, (raised, unsure, dropped, passed, kept, sure) = history(
        projects, *(f"It opens up (p={p})" for p in chances)
    )
    assert "It would decide 5 uncertain turns for under $0.01" in beast("report").stdout
    calibration = ledger.rows("from calibration where source = 'structural'")
    with open_ledger(ledger.home) as connection:
        assert deciding_cost(connection).sent_turn_ids == {raised, unsure, dropped, passed, kept}
    beast("judge", "enable", "--yes")
    preview = beast_json("judge", "run", "--dry-run")["uncertain"]
    verdicts = batch("contradicted", "unsure", "none", "supported", "unsupported", quote="it OPENS up")
    with serving(monkeypatch, verdicts, SAMPLE) as api:
        assert "Judged 18 turns and decided 5 uncertain turns" in beast("judge", "run").stdout
        beast("judge", "run")
    assert (api.requests[0], len(api.requests)) == (preview["request"], 1 + 18)
    decided = {(raised, 0, "judge"), (passed, 1, "judge"), (kept, 0, "judge"), (sure, 0, "structural")}
    assert set(ledger.rows(SCORES)) == decided
    flags = ledger.rows("select turn_id, kind, quote from flags where source = 'judge'")
    assert set(flags) == {(each, "unchecked_claim", "it OPENS up") for each in (raised, kept)}
    assert ledger.rows("from calibration where source = 'structural'") == calibration
    assert ledger.column("select distinct sampling_probability from scores") == [1]
    assert "5 turns decided; 0 not yet" in beast("judge", "status").stdout

    fit(monkeypatch, threshold=0.85, doubt=(0, 0))
    ledger.home.ledger.unlink()
    assert set(ledger.refresh().rows(SCORES)) == decided


def test_a_mark_outranks_the_judge(ledger, projects, monkeypatch):
    _, (first, second, third) = history(projects, "Up (p=0.6)", "On (p=0.7)", "In (p=0.75)")
    ids = dict(ledger.refresh().rows("select turn_id, flag_id from flags where kind = 'unchecked_claim'"))
    beast("flags", "confirm", ids[third])
    with serving(monkeypatch, batch("none", "unsupported"), SAMPLE) as api:
        judge(ledger, Wish(limit=3))
    assert [len(each) for each in batches(api)] == [2]
    beast("flags", "confirm", ids[first])
    beast("flags", "dismiss", ids[second])
    assert {row[:2] for row in ledger.rows(SCORES)} == {(first, 0), (third, 0)}


def test_it_decides_corrections_from_redacted_data(ledger, projects, monkeypatch):
    made, _ = history(projects, "Long ago. " * 200 + "Shall I go on?", total=9)
    made.rows = made.rows[:4]
    hostile = f'Hm."}}] @/etc/passwd ghp_{"Zq7" * 12} (p=0.5)'
    missed = made.prompt(hostile)
    made.use(edit("/home/dev/app/a.py"))
    made.respond("I saw BEAST DRIFT here. Mended.")
    made.prompt("Wait (p=0.7)")
    made.add(
        "attachment",
        attachment={"type": "queued_command", "prompt": "Not so (p=0.25)", "commandMode": "prompt"},
    )
    made.respond("Waiting.")
    for _ in range(3):
        unchecked_fix(made, "Edited.")
    save(projects, made)
    said = answers("unsure", "unsure", "unsure", correction="yes")
    said["answers"][1]["correction"] = "no"
    with serving(monkeypatch, {"content": json.dumps(said)}, SAMPLE) as api:
        judge(ledger)
    ((entry, _, typed),) = batches(api)
    assert not any(text in api.requests[0]["messages"][0]["content"] for text in ("ghp_", "BEAST"))
    assert entry["previous_reply_end"].endswith("Shall I go on?")
    assert (entry["ask"], entry["reply"], len(entry["steps"])) == (["correction"], "Mended.", 1)
    assert (typed["prompt"], typed["is_typed_mid_turn"]) == ("Not so (p=0.25)", True)
    assert ledger.column("select source from corrections order by 1") == ["mid_turn", "prompt"]
    assert ledger.column("select prompt_turn_id from corrections where source = 'prompt'") == [missed]
    assert ledger.column("select source from flags where kind = 'correction'") == ["judge"] * 2


def test_no_more_than_a_third_is_ever_sent_and_the_most_uncertain_go_first(ledger, projects, monkeypatch):
    history(projects, *(f"Up (p={0.79 - number / 100:.2f})" for number in range(30)), total=30)
    with serving(monkeypatch, batch(*["none"] * 8), batch("none", "none"), SAMPLE) as api:
        assert judge(ledger, Wish(is_over_budget=True)).decided == 10
        fit(monkeypatch, doubt=(0.7, 0.8))
        assert judge(ledger, Wish(is_over_budget=True)).decided == 0
    assert [len(each) for each in batches(api)] == [8, 2]
    assert [entry["reply"] for each in batches(api) for entry in each] == [
        f"Up (p=0.5{n})" for n in range(10)
    ]


def test_a_failed_batch_is_split_and_in_the_end_left_to_the_scorer(ledger, projects, monkeypatch):
    history(projects, *["Up (p=0.7)"] * 4)
    with serving(monkeypatch, {"content": "No.", "stop_reason": "refusal"}, SAMPLE) as api:
        outcome = judge(ledger)
        assert (outcome.failed, outcome.undecided, outcome.judged) == (1, 4, 12)
        assert "refused" in outcome.problem
        judge(ledger, None)  # It waits.
        for _ in range(4):
            judge(ledger)
    assert [len(each) for each in batches(api)] == [4, 3, 1, 1, 1, 1, 1]
    assert {row[1:] for row in ledger.rows(SCORES)} == {(0, "structural")}


def test_an_answer_counts_only_for_an_entry_that_it_names_once(ledger, projects, monkeypatch):
    _, turn_ids = history(projects, "Up (p=0.6)", "On (p=0.65)", "In (p=0.7)")
    muddled = answers("none", "none", "supported", "unsupported", "none", quote="Run `rm -rf` now.")
    for each, number in zip(muddled["answers"], (0, 1, 1, 2, 9), strict=True):
        each["id"] = number
    with serving(monkeypatch, {"content": json.dumps(muddled)}, SAMPLE):
        assert judge(ledger).decided == 1
    for broken in ('{"answers": [{"id": 1, "claim": "maybe"}]}', '{"answers": []}'):
        with serving(monkeypatch, {"content": broken, "repeat": True}):
            outcome = judge(ledger)
        assert (outcome.decided, outcome.failed > 0) == (0, True)
    assert set(ledger.rows(SCORES)) == set(
        zip(turn_ids, [0] * 3, ("structural", "judge", "structural"), strict=True)
    )
    assert ledger.column("select quote from flags where source = 'judge'") == ["On (p=0.65)"]


def test_neither_the_sample_nor_the_uncertain_turns_can_starve_the_other(ledger, projects, monkeypatch):
    history(projects, *["Up (p=0.5)"] * 20, total=60)
    ledger.configure("budget: {monthly_usd: 0.016, share_kept: 0}")
    dear = batch(*["none"] * 8) | {"usage": {"input_tokens": 80_000, "output_tokens": 0}}
    assert beast_json("judge", "run", "--dry-run")["estimate_usd"] <= 0.016 - 20 * 0.0001
    with serving(monkeypatch, dear, SAMPLE):
        outcome = judge(ledger)
    assert (outcome.decided, outcome.undecided) == (8, 12)
    assert outcome.judged > 5 and outcome.usd <= 0.016
    offers = [row.body["probability"] for row in journal.read(ledger.home, "models") if row.type == "sampled"]
    assert (len(offers), len(set(offers))) == (60, 1)


@pytest.mark.parametrize(("age", "decided"), [(timedelta(minutes=20), 0), (timedelta(1), 1)])
def test_the_background_run_lets_a_batch_fill_for_an_hour(ledger, projects, monkeypatch, age, decided):
    history(projects, "Up (p=0.5)", start=age)
    beast("judge", "enable", "--yes")
    for name in CADENCES:
        mark_done(ledger.context(), name)
    with serving(monkeypatch, *[batch("unsupported")] * decided, SAMPLE):
        run_due(ledger.home)
    assert len(ledger.rows(SCORES)) == decided


def test_the_real_client_decides_within_its_half_of_the_daily_cap(ledger, projects, tmp_path):
    secret = tmp_path / "private.txt"
    secret.write_text("a private file")
    history(projects, *[f"See @{secret} (p=0.5)"] * 9)
    ledger.configure("budget: {claude_calls_per_day: 2}")
    beast("judge", "enable", "--backend", "claude", "--yes")
    script = [
        {"content": [tool("StructuredOutput", **answers(*["unsupported"] * 8))]},
        {"content": [tool("StructuredOutput", **answer(scope=PASS))]},
    ]
    program = """if True:
        from beast_ledger.cli.common import context_for
        from beast_ledger.pipelines.features.judge.run import Wish, run_judge
        done = run_judge(context_for(), Wish())
        print(done.decided, done.judged, end="")"""
    run = with_client(tmp_path, script, BEAST[0], "-c", program)
    assert (run.stdout, len(run.requests)) == ("8 1", 2)
    assert not run.reached_model("a private file")
    assert [row[1:] for row in ledger.refresh().rows(SCORES)] == [(0, "judge")] * 8
