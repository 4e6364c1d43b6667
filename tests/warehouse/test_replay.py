"""Reading turns back from an archive in which they lie scattered."""

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.models.demo.transcript import bash
from beast_ledger.pipelines.core.spool import NUMBERS_PER_READ
from beast_ledger.pipelines.steps.scoring import replay
from beast_ledger.pipelines.warehouse import nearby
from beast_ledger.pipelines.warehouse.reader import open_ledger
from tests.support.transcripts import append, lines, session


@given(st.lists(st.integers(1, 70), min_size=1, max_size=6), st.integers(1, 100), st.integers(0, 9))
def test_joined_ranges_are_few_and_cover_each_entry_once(gaps, repeats, width):
    ranges, start = [], 0
    for gap in gaps * repeats:
        start += gap * NUMBERS_PER_READ
        ranges.append((start, start + width))
    joined = nearby.covering(ranges, 12)
    assert len(joined) <= 12
    assert all(end < start for (_, end), (start, _) in pairwise(joined))
    assert all(any(first <= low and high <= last for first, last in joined) for low, high in ranges)


def test_a_call_meets_its_result_however_far_apart_they_were_archived(ledger, projects):
    transcript = session()
    turn_id = transcript.prompt("Look.")
    transcript.use(bash("ls", "a.py"), bash("pwd", "/app"))
    append(projects / "a.jsonl", b"".join(lines(transcript.rows[:4])))
    for number in range(40):
        (projects / f"b{number}.jsonl").touch()
    append(projects / "c.jsonl", b"".join(lines(transcript.rows[4:])))
    ledger.refresh()
    spread = ledger.value("select max(result_no - call_no) from internal.call_index")
    assert spread > nearby._NARROWEST_GAP
    with open_ledger(ledger.home) as connection:
        calls = replay.load_window(connection, {turn_id})[turn_id].calls
    assert [(call.command, call.result) for call in calls] == [("ls", "a.py"), ("pwd", "/app")]
