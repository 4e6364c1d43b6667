"""Damaged and oddly saved files."""

import copy
import io
import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.pipelines.core import json_lines as lines_module
from beast_ledger.pipelines.core.json_lines import Damage, JsonLines
from beast_ledger.pipelines.sources.claude_code_rows import Row
from tests.support.ledger import Ledger
from tests.support.transcripts import checked_fix, lines, save, session, unchecked_fix

DAMAGE = {
    b"not json": "the line is not valid JSON",
    b'{"type": "user", "message": {"content": "torn': "the line is not valid JSON",
    b"\xff\xfe\x00\x01": "the line is not valid JSON",
    b"[1, 2]": "the line is not a JSON object",
    b'{"a": ' * 100_000 + b"1" + b"}" * 100_000: "the JSON is nested too deeply",
    b'{"type": ["user"]}': "the row has no type",
    b'{"type": "user", "message": {"content": "x"}}': "the user row has no uuid or no sessionId",
    b'{"type": "user", "uuid": "u", "sessionId": "s", "message": 3}': "the user row has no message content",
}


@pytest.fixture
def transcript():
    made = session()
    checked_fix(made)
    made.prompt("Is it naïve? 上手\u2028\u0a0a 👍")
    unchecked_fix(made)
    return made


def test_damaged_lines_are_set_aside_and_cost_nothing(ledger, projects, tmp_path, transcript):
    clean = Ledger(tmp_path / "clean").refresh(save(tmp_path, transcript))
    data, expected = b"", []
    good = lines(transcript.rows)
    for line, (bad, reason) in zip(good, DAMAGE.items(), strict=False):
        data += line
        expected.append((len(data), reason))
        data += bad + b"\n"
    (projects / "damaged.jsonl").write_bytes(data + b"".join(good[len(DAMAGE) :]))
    assert ledger.refresh().contents() == clean.contents()
    assert ledger.rows("select byte_offset, reason from rejected_lines order by 1") == expected


def test_a_turn_that_lost_a_row_is_not_scored(ledger, projects):
    transcript = session()
    checked_fix(transcript)
    rows = lines(transcript.rows)
    rows[3] = rows[3][:50] + b"\n"  # The call that ran the tests.
    (projects / "lossy.jsonl").write_bytes(b"".join(rows))
    assert ledger.refresh().value("select status from turns") == "damaged"
    assert ledger.rows("from scores") == []


def read_all(data):
    return [row for _, row in JsonLines(io.BytesIO(data), 0, Row)]


def as_text(transcript):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in transcript.rows)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: ("\ufeff" + text).encode("utf-16-be"),
        lambda text: text.replace("\n", "\n\n  \n").encode() + b"\x1a",
        lambda text: text.replace("\n", "\n\0\0\0").encode(),
        lambda text: text.replace("\n", "", 3).encode(),
        lambda text: text.rstrip().encode(),
        lambda text: text.replace("\n", "\r").encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(transcript, resave):
    text = as_text(transcript)
    assert read_all(resave(text)) == read_all(text.encode())
    assert len(read_all(text.encode())) == len(transcript.rows)


def test_each_damaged_row_between_bare_returns_is_placed_and_costs_only_itself(transcript):
    rows = [line[: 40 if at in (2, 4) else -1] for at, line in enumerate(lines(transcript.rows))]
    clean, resaved = (list(JsonLines(io.BytesIO(end.join([*rows, b""])), 0, Row)) for end in (b"\n", b"\r"))
    assert sum(isinstance(row, Damage) for _, row in clean) == 2
    assert resaved == clean


def test_bad_characters_inside_a_string_cost_only_themselves(ledger, projects):
    transcript = session()
    transcript.prompt("lone \ud83d, nul \0, bytes BAD")
    (projects / "odd.jsonl").write_bytes(transcript.text().encode().replace(b"BAD", b"\xff"))
    assert ledger.refresh().value("select prompt from turns") == "lone \ufffd, nul \0, bytes \ufffd"


@given(st.data())
def test_a_record_written_after_a_torn_one_is_recovered(data):
    transcript = session()
    checked_fix(transcript)
    torn, whole = (data.draw(st.sampled_from(lines(transcript.rows))) for _ in range(2))
    found = read_all(torn[: data.draw(st.integers(1, len(torn) - 2))] + whole)
    assert found == [Damage("the line is not valid JSON"), *read_all(whole)]


@given(st.lists(st.binary(max_size=60) | st.sampled_from([b'{"type":', b'"x"}', b"\n", b"{", b"1e999"])))
def test_no_bytes_stop_the_reader_or_cost_the_next_line(pieces):
    assert read_all(b" " + b"".join(pieces) + b'\n{"type": "last"}\n')[-1] == Row(type="last")


def test_a_line_over_64_mb_is_refused_with_that_reason(ledger, projects):
    transcript = session()
    transcript.prompt("x" * lines_module.LONGEST_LINE)
    transcript.prompt("long " * 3_000_000)
    save(projects, transcript)
    assert ledger.refresh().rows("select byte_offset, reason from rejected_lines") == [
        (0, "the line is over 64 MB")
    ]
    assert 32_000 < ledger.value("select length(prompt) from turns") < 32_100


def _places(value, path=()):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, child in children:
        yield (*path, key)
        yield from _places(child, (*path, key))


def test_no_field_of_any_type_stops_a_run(ledger, projects):
    """Every field of every kind of row in turn takes every kind of wrong value."""
    model = session()
    checked_fix(model)
    model.add("system", subtype="compact_boundary", content="x", compactMetadata={"trigger": "auto"})
    model.add("attachment", attachment={"type": "queued_command", "prompt": "x", "commandMode": "prompt"})
    model.rows[2]["toolUseResult"] = {"agentId": "a", "interrupted": False}
    wrong_values = [None, True, -(10**30), 1e308, "", "9" * 300, "0001-01-01", [], [[None]], {"a": {}}]
    rows = []
    for row in model.rows:
        for *parents, key in _places(row):
            for wrong in wrong_values:
                holder = changed = copy.deepcopy(row) | {"uuid": f"row-{len(rows)}"}
                for parent in parents:
                    holder = holder[parent]
                holder[key] = wrong
                rows.append(changed)
    good = session(2)
    turn_id = checked_fix(good)
    (projects / "mutants.jsonl").write_bytes(b"".join(lines(rows + good.rows)))
    assert ledger.refresh().value(f"select status from turns where turn_id = '{turn_id}'") == "finished"


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes and symbolic links")
def test_odd_folders_and_names(tmp_path, projects, transcript):
    save(projects, transcript, "it's [a] *.jsonl")
    (projects / "loop").symlink_to(projects.parent)
    (projects / "dangling.jsonl").symlink_to(tmp_path / "gone")
    (projects / "empty.jsonl").touch()
    os.mkfifo(projects / "pipe.jsonl")
    ledger = Ledger(tmp_path / "it's a [home] x=1 é*").refresh()
    assert ledger.value("select count(*) from turns") == 3
    assert ledger.is_up_to_date()
