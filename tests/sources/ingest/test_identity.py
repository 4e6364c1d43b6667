"""Each thing is counted once, and belongs to the same session and turn in any order of arrival."""

from datetime import date, timedelta
from itertools import permutations

import pytest

from beast_ledger.models.demo.transcript import Use, bash, read
from tests.support.ledger import Ledger
from tests.support.transcripts import START, checked_fix, fork, save, session


def in_every_order(tmp_path, *transcripts):
    """Ingest the files one at a time in each order, check that all agree, and return one ledger."""
    paths = [save(tmp_path / "files", each, f"{number}.jsonl") for number, each in enumerate(transcripts)]
    today = date(2026, 3, 3)
    together = Ledger(tmp_path / "together").refresh(*paths, as_of=today)
    for number, order in enumerate(permutations(paths)):
        ledger = Ledger(tmp_path / f"order-{number}")
        for path in order:
            ledger.refresh(path, as_of=today)
        assert ledger.contents() == together.contents()
    return together


def owners(ledger):
    return ledger.column("select session_id from turns order by position")


def test_a_forks_copy_belongs_to_the_original_even_if_that_went_on_later(tmp_path):
    original = session(session_id="z-original")
    checked_fix(original)
    forked = fork(original, session_id="a-fork")
    checked_fix(forked)
    original.clock += timedelta(hours=1)
    checked_fix(original)
    ledger = in_every_order(tmp_path, original, forked)
    assert owners(ledger) == ["z-original", "a-fork", "z-original"]
    assert ledger.value("select count(*) from tool_calls") == 6


def test_an_unmarked_copy_belongs_to_the_session_that_added_nothing(tmp_path):
    original = session(session_id="z-original")
    checked_fix(original)
    forked = fork(original, session_id="a-fork", has_marks=False)
    checked_fix(forked)
    assert owners(in_every_order(tmp_path, original, forked)) == ["z-original", "a-fork"]


def test_a_fork_of_a_fork(ledger, projects):
    chain = [session(session_id="c")]
    checked_fix(chain[0])
    for seed, name in enumerate("ba", 5):
        chain.append(fork(chain[-1], seed, name))
        checked_fix(chain[-1])
    for transcript in reversed(chain):
        ledger.refresh(save(projects, transcript))
    assert owners(ledger) == ["c", "b", "a"]


def test_a_forks_claim_can_rest_on_a_check_that_it_copied(ledger, projects):
    original = session()
    checked_fix(original)
    forked = fork(original)
    turn_id = forked.prompt("Where are we?")
    forked.respond("It is fixed, and all tests pass.")
    ledger.refresh(save(projects, original), save(projects, forked))
    query = f"select score from scores where turn_id = '{turn_id}' and dimension = 'verification_by_evidence'"
    assert ledger.column(query) == [1]


def test_an_earlier_copy_of_a_file_adds_nothing(tmp_path):
    whole, earlier = session(), session()
    checked_fix(whole)
    earlier.rows = whole.rows[:2]
    ledger = in_every_order(tmp_path, whole, earlier)
    assert ledger.rows("select status, tool_call_count from turns") == [("finished", 2)]


def subagent_of(parent, prompt_id=None, brief="Look into it."):
    helper = session(50, parent.clock, session_id=parent.session_id, agent_id="helper")
    helper.user(brief, promptId=prompt_id)
    helper.use(bash("pytest", "3 passed"))
    helper.respond("They pass.")
    return helper


@pytest.mark.parametrize("link", ["agent id", "prompt id", "time"])
def test_a_subagent_file_joins_the_turn_that_launched_it(tmp_path, link):
    parent = session()
    checked_fix(parent)
    turn_id = parent.prompt("Delegate it.")
    helper = subagent_of(parent, parent.rows[-1]["promptId"] if link == "prompt id" else None)
    details = {"agentId": "helper"} if link == "agent id" else None
    parent.use(Use("Agent", {"prompt": "Look into it."}, "Launched.", details=details))
    checked_fix(parent)
    if link != "time":
        for row in helper.rows:
            row["timestamp"] = parent.rows[-1]["timestamp"]
    ledger = in_every_order(tmp_path, parent, helper)
    assert ledger.column("select turn_id from tool_calls where agent_id = 'helper'") == [turn_id]
    assert ledger.value("select count(*) from turns") == 3


def test_inline_subagents_are_told_apart_by_their_chains(ledger, projects):
    parent = session(version="1.0.98")
    turn_id = parent.prompt("Use two helpers.")
    helpers = [session(seed, parent.clock, session_id=parent.session_id) for seed in (7, 8)]
    for helper in helpers:
        helper.user("Read it.")
        helper.use(read("/a.py"), read("/b.py"))
    for pair in zip(*(helper.rows for helper in helpers), strict=True):
        parent.rows += [row | {"isSidechain": True} for row in pair]
    ledger.refresh(save(projects, parent))
    assert (
        ledger.rows("select turn_id, count(*) from tool_calls group by turn_id, agent_id")
        == [(turn_id, 2)] * 2
    )
    assert ledger.value("select count(*) from turns") == 1


def test_a_subagent_with_no_parent_is_kept_and_makes_no_session(ledger, projects):
    ledger.refresh(save(projects, subagent_of(session())))
    assert ledger.rows("select turn_id, agent_id from tool_calls") == [(None, "helper")]
    assert ledger.value("select count(*) from sessions") == 0


def test_a_warm_up_belongs_to_no_turn(ledger, projects):
    parent = session(start=START)
    checked_fix(parent)
    ledger.refresh(
        save(projects, parent), save(projects, subagent_of(parent, brief="Warmup"), "agent-1.jsonl")
    )
    assert ledger.column("select turn_id from tool_calls where agent_id is not null") == [None]
