"""Real transcripts: the public corpus, and captures of the newest client."""

import shutil
from datetime import date
from random import Random

import pytest

from tests.support.ledger import SHARED, Ledger


def test_counts_match_the_published_ones(corpus_ledger):
    assert corpus_ledger.value("select count(*) from sessions") == 87
    assert corpus_ledger.value("select count(*) from turns where kind = 'human'") == 728
    assert corpus_ledger.rows("select count(*), count_if(is_error) from tool_calls") == [(5963, 323)]
    assert corpus_ledger.value("select sum(output_tokens) from messages") == 2_112_556
    assert corpus_ledger.value("select count(*) from rejected_lines") == 45
    assert corpus_ledger.value("select count(*) from row_types where not is_known") == 0


def test_every_subagent_call_with_a_parent_has_a_turn(corpus_ledger):
    unlinked = """select count(*) from tool_calls semi join sessions using (session_id)
        where turn_id is null and agent_id in (select task_id from tool_calls)"""
    assert corpus_ledger.value(unlinked) == 0
    assert corpus_ledger.value("select count(turn_id) from tool_calls where agent_id is not null") > 200


def test_shuffled_and_growing_files_give_the_same_ledger(corpus, tmp_path):
    today = date(2026, 8, 1)
    files = sorted(corpus.rglob("*.jsonl"))
    random = Random(7)
    random.shuffle(files)
    staged, folder = Ledger(tmp_path / "staged"), tmp_path / "arriving"
    folder.mkdir()
    for number, source in list(enumerate(files))[::2]:
        data = source.read_bytes()
        (folder / f"{number}.jsonl").write_bytes(data[: random.randrange(len(data))])
    staged.refresh(folder, as_of=today)
    for number, source in enumerate(files):
        shutil.copyfile(source, folder / f"{number}.jsonl")
    staged.refresh(folder, as_of=today)

    expected = Ledger(tmp_path / "at-once").refresh(corpus, as_of=today).contents()
    for table, rows in staged.contents().items():
        assert rows == expected[table], table


@pytest.fixture(scope="module")
def captures(corpus, tmp_path_factory):
    folders = sorted((SHARED / "claude-code" / "captures").glob("*/projects"))
    return Ledger(tmp_path_factory.mktemp("captures")).refresh(*folders)


def test_the_newest_clients_rows_are_all_known(captures):
    assert captures.value("select count(*) from row_types where not is_known") == 0
    assert captures.value("select count(*) from rejected_lines") == 0
    assert captures.value("select count(*) from tool_calls where turn_id is null") == 0


def test_a_real_fork_keeps_only_what_it_added(captures):
    query = "select prompt from turns where kind = 'human' and session_id like '{}%' order by position"
    assert captures.column(query.format("68bb")) == ["What is in c.py?", "Thanks. And a.py?"]
    assert captures.column(query.format("d63a")) == ["And b.py?"]


def test_a_real_interactive_session(captures):
    assert captures.rows(
        "select kind, status from turns where session_id like 'b84e%' order by position"
    ) == [
        ("human", "finished"),
        ("human", "interrupted"),
        ("human", "finished"),
        ("shell", "finished"),
    ]
    assert captures.value("select outcome from tool_calls where command = 'sleep 20'") == "cancelled"
