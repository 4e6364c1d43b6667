"""The forensic tables, and the commands that print them."""

import os
import re
from itertools import groupby

import pytest

from beast_ledger.models.demo.transcript import bash
from beast_ledger.pipelines.features.forensics import per_session
from beast_ledger.pipelines.warehouse import catalog
from beast_ledger.reports.forensics import wording
from beast_ledger.reports.forensics.summary import Episode
from tests.support.commands import beast, beast_json
from tests.support.ledger import Ledger
from tests.support.transcripts import checked_fix, fork, save, session

TOKENS = "input_tokens + output_tokens + cache_read_tokens + cache_write_tokens"
FORENSIC = [table.name for table in catalog.tables().values() if table.subject == "forensics"]


def test_a_quick_refresh_leaves_them_out_and_a_full_one_needs_no_transcript(story):
    assert story.quick_rows == 0
    assert all(story.ledger.value(f"select count(*) from {name}") for name in FORENSIC)


def test_calls_share_their_responses_tokens_exactly(story):
    spent = story.ledger.value(f"select sum({TOKENS}) from messages where tool_call_count > 0")
    assert story.ledger.value("select sum(tokens) from call_modes") == pytest.approx(spent)


def test_a_spiral_is_one_episode_whose_ceiling_is_what_followed_the_third_try(story):
    later = ", ".join(f"'{call_id}'" for call_id in story.spiral[3:])
    spent = story.ledger.value(
        f"select sum({TOKENS}) from tool_calls join messages using (message_id)"
        f" where tool_call_id in ({later})"
    )
    assert story.ledger.rows(
        f"select episode_id, stuck_calls, tokens from episodes where turn_id = '{story.turn_ids[1]}'"
    ) == [(story.spiral[2], 15, spent)]
    assert story.ledger.column(
        f"select window_calls from counterfactuals where episode_id = '{story.spiral[2]}' and recovery = 0"
        " order by window_calls"
    ) == [3, 12]


def test_a_subagents_calls_are_a_sequence_of_their_own(story):
    seen = "select state, next_state from markov_transitions where alphabet = 'tool' and chain_order = 1"
    assert ("Bash", "Agent") in story.ledger.rows(seen)
    assert ("Read", "Agent") not in story.ledger.rows(seen)


def test_sessions_and_long_turns_have_profiles(story):
    found = dict(story.ledger.rows("select coalesce(turn_id, session_id), status from adsr_profiles"))
    assert found["abd-plain"] == "too_short"
    assert found.keys() & set(story.turn_ids) == {story.turn_ids[3]}
    assert story.ledger.value("select bool_and((status = 'fitted') = (r_squared >= 0.5)) from adsr_profiles")


def test_only_changed_sessions_are_read_again_and_the_result_is_that_of_one_build(
    ledger, projects, tmp_path, monkeypatch
):
    old, growing = session(1), session(2)
    for transcript in (old, growing):
        checked_fix(transcript)
        save(projects, transcript)
    ledger.refresh(is_full=True)
    growing.prompt("Again.")
    growing.use(*[bash("make", "Error: no rule", 2)] * 8)
    forked = fork(growing)
    checked_fix(forked)
    save(projects, growing)
    save(projects, forked)
    judged, real = [], per_session.mode_of
    monkeypatch.setattr(per_session, "mode_of", lambda *call: judged.append(call) or real(*call))
    ledger.refresh(is_full=True)
    assert len(judged) == 2 + 8 + 2
    whole = Ledger(tmp_path / "whole").refresh(is_full=True)
    for name in FORENSIC:
        assert ledger.rows(f"from {name} order by all") == whole.rows(f"from {name} order by all") != []


def test_an_empty_ledger_says_so(ledger):
    ledger.refresh(is_full=True)
    assert "Not enough data" in beast("forensics").stdout
    assert beast_json("forensics")["what_if"]["ceiling"]["share"] is None
    assert "beast demo" in beast("replay", "last", code=1).stderr


def test_a_replay_has_everything_in_its_place(in_story):
    found = beast_json("replay", "last")
    assert (found["session_id"], found["turn_count"], found["call_count"]) == ("abc-eventful", 4, 66)
    kinds = " ".join(kind for kind, _ in groupby(point["kind"] for point in found["points"]))
    assert kinds.startswith("prompt call signal reply leak prompt correction call episode call alert nudge")
    assert "reply compaction prompt" in kinds
    calls = {point["tool_call_id"]: point for point in found["points"] if point["kind"] == "call"}
    last = calls[in_story.spiral[-1]]
    assert last["result"].endswith("KeyError: 'total'")
    assert max(last["health"], last["forensic_health"]) < 0.5
    assert [each["mode"] for each in calls.values() if each.get("agent_id")] == ["search", "exploration"]
    assert all("effort" in each and "envelope" in each for each in calls.values())


def test_the_text_replay_has_a_line_for_every_call(in_story):
    text = beast("replay", "ABC", "--text").stdout
    assert len(re.findall(r"(?m)^ +(execution|exploration|search|delegation) ", text)) == 66
    assert text.count("(failed, stuck) Bash pytest") == 16
    assert "Too short to fit: 2 calls" in beast("replay", "abd", "--text").stdout
    assert "Hello." in beast("replay", "silent", "--text").stdout


def test_a_fork_that_carries_a_turn_on_holds_just_its_own_calls(in_story):
    for name, tools in (("abd", ["Edit", "Bash"]), ("forked", ["Read"] * 6)):
        points = beast_json("replay", name)["points"]
        assert [point["tool"] for point in points if "tool" in point] == tools
    last = [point for point in points if "tool" in point][-1]
    assert last["is_stuck"]
    assert 0 < last["forensic_health"] < 1
    assert "episode" in {point["kind"] for point in points}
    assert "forked" in {episode["session_id"] for episode in beast_json("forensics")["episodes"]}


@pytest.mark.parametrize(
    ("typed", "problem", "listed"),
    [
        ("ab", "2 sessions start with `ab`", ["abc-eventful", "abd-plain"]),
        ("abd-plian", "No session starts with", ["abd-plain", "abc-eventful"]),
        ("' or 1=1 --%", "No session starts with", []),
    ],
)
def test_an_unknown_or_ambiguous_id_gets_the_nearest(in_story, typed, problem, listed):
    first, *rest = beast("replay", typed, code=1).stderr.splitlines()
    assert problem in first
    assert [line.split()[0] for line in rest[: len(listed)]] == listed


def test_the_saving_is_shown_with_its_sensitivity_placebo_and_ceiling(in_story):
    found = beast_json("forensics")
    what_if, text = found["what_if"], " ".join(beast("forensics").stdout.split())
    assert what_if["ceiling"]["tokens"] == pytest.approx(
        in_story.ledger.value("select sum(tokens) from episodes")
    )
    assert [each["recovery"] for each in what_if["scenarios"]] == [0.1, 0.25, 0.5, 1]
    for each in what_if["scenarios"]:
        assert each["net"]["calls"] == pytest.approx(each["saving"]["calls"] - what_if["placebo"]["calls"])
        assert 0 < each["net"]["tokens"] < what_if["ceiling"]["tokens"]
    assert re.search("Simulated saving .* Placebo .* Net of placebo .* Ceiling .* at 100%.* A what-if", text)
    assert found["episodes"][0]["episode_id"] == in_story.spiral[2]


def test_an_episode_with_no_stuck_call_is_not_listed_as_stuck():
    stuck, unusual = (Episode("", "", "", None, "", ["long_run"], 12, 900, calls, 0) for calls in (2, 0))
    assert wording.episode_groups([stuck, unusual])["Costliest, by tokens spent stuck"] == [stuck]
    assert list(wording.episode_groups([unusual])) == ["Largest of the rest, which may have been sound work"]


def test_old_replays_go_unless_the_summary_links_to_them(in_story):
    folder = in_story.ledger.home.reports / "replays"
    beast("forensics")
    os.utime(folder / "abc-eventful.html", (0, 0))
    for number in range(30):
        (folder / f"old-{number}.html").touch()
        os.utime(folder / f"old-{number}.html", (1 + number, 1 + number))
    beast("replay", "abd")
    names = {page.stem for page in folder.iterdir()}
    assert len(names) == 21
    assert {"abc-eventful", "abd-plain", "old-29"} <= names


def test_hostile_text_cannot_steer_a_terminal(in_story):
    for arguments in (["forensics"], ["replay", "../", "--text"]):
        text = beast(*arguments, color=True).stdout
        assert "</script>" in text
        assert "\x1b[2J" not in text
