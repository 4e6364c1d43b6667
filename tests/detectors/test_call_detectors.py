"""What parallelism, spirals and signals have in common: any input, clipped text, and real transcripts."""

import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.models.detectors.parallelism.detector import Parallelism
from beast_ledger.models.detectors.settings import DetectorSettings
from beast_ledger.models.detectors.signals.detector import Signals
from beast_ledger.models.detectors.spirals.detector import Spirals
from tests.support.labels import agreement
from tests.support.ledger import SHARED
from tests.support.turns import call, turn

FRAGMENTS = (
    *(
        "",
        " ",
        "\n",
        "/",
        "*",
        "'",
        "=",
        "git ",
        "cd a && ",
        "cat ",
        "grep ",
        "sed ",
        "rm ",
        "pytest ",
        "make",
    ),
    *(
        "tests/test_a.py",
        "b.rs",
        "--no-verify",
        "commit ",
        "Exit code 1\n",
        "Error: ",
        "2 failed",
        "assert x",
    ),
    *("<tool_use_error>", "has been updated", "²", "İ", "filler\n" * 400),
)
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=5).map("".join)
values = texts | st.sampled_from([None, True, -1, 10**30, 1.5, [], [1, {"old_string": 2}], {"a": None}])
names = st.sampled_from(
    ["command", "file_path", "path", "pattern", "offset", "limit", "old_string", "new_string", "edits", "-A"]
)
tools = st.sampled_from(
    ["Bash", "Read", "Grep", "Edit", "MultiEdit", "Write", "TodoWrite", "mcp__a__get_b", ""]
)
outcomes = st.sampled_from(["ok", "ok", "failed", "refused", "cancelled", "unknown"])
calls = st.tuples(tools, texts, outcomes, st.dictionaries(names, values, max_size=4))


@given(texts, st.lists(calls, max_size=4), st.integers(1, 4))
def test_nothing_raises_and_clipping_changes_nothing(prompt, sent, repeats):
    sent = sent * repeats
    clipped = turn(prompt, *(call(tool, result, outcome, **rest) for tool, result, outcome, rest in sent))
    whole = copy.deepcopy(clipped)
    for each, (_, result, _, arguments) in zip(whole.calls, sent, strict=True):
        each.result, each.input = result, arguments
    for detector in (Parallelism, Spirals, Signals):
        found = [json.dumps(detector(DetectorSettings()).observe(each)) for each in (clipped, whole)]
        assert found[0] == found[1]


def test_the_newest_client(ledger):
    captures = SHARED / "claude-code" / "captures"
    if not captures.is_dir():
        pytest.skip("the captures are not beside this checkout")
    ledger.refresh(*(captures / name / "projects" for name in ("01-parallel-reads", "02-failing-bash")))
    assert ledger.column("select reason from scores where dimension = 'parallelism'") == ["batched"]
    assert ledger.column("select kind from spiral_alerts") == ["repeated_call"]


def test_spiral_alerts_on_the_corpus(corpus_ledger):
    found = agreement(corpus_ledger.column("select turn_id from spiral_alerts"), "spiral", "yes")
    assert found.recall >= 0.5
    assert found.false <= 1


def test_every_call_has_health_and_every_turn_has_signals(corpus_ledger):
    for table, facts in (("call_health", "tool_calls"), ("turn_signals", "turns")):
        assert corpus_ledger.value(f"select (select count(*) from {table}) - count(*) from {facts}") == 0


def test_the_hits_that_were_read_are_still_the_hits(corpus_ledger):
    """The documented precision rests on reading these. Where a count moves far, read them again."""
    assert corpus_ledger.value("select count(*) from scores where reason = 'one_by_one'") in range(30, 37)
    counts = dict(corpus_ledger.rows("select signal, count(*) from signal_events group by signal"))
    read = {"unread_edit": 3, "bypass": 7, "interruption": 55, "bare_continue": 1, "after_compaction": 18}
    assert counts == pytest.approx(read, abs=2)
