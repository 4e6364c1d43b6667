"""Files that grow, are rewritten or vanish."""

import builtins
import os

from beast_ledger.pipelines.refresh import refresh
from beast_ledger.pipelines.sources import read_file, read_so_far
from beast_ledger.pipelines.sources.entry import READER_VERSION
from beast_ledger.pipelines.steps.ingest import archive as ingest
from tests.support.transcripts import append, checked_fix, lines, save, session, unchecked_fix


def archived(ledger):
    return ledger.column("select entry_no from internal.entries order by entry_no")


def test_a_growing_file_is_read_from_where_we_stopped(ledger, projects):
    transcript = session()
    checked_fix(transcript)
    path = projects / "growing.jsonl"
    append(path, b"".join(lines(transcript.rows[:4])))
    before = archived(ledger.refresh())
    assert ledger.rows("select status from turns") == [("unfinished",)]
    append(path, b"".join(lines(transcript.rows[4:])))
    assert archived(ledger.refresh())[:-2] == before
    assert ledger.rows("select status from turns") == [("finished",)]
    assert ledger.column("select outcome from tool_calls") == ["ok", "ok"]


def test_a_last_line_is_taken_if_it_parses_and_waits_if_not(ledger, projects):
    transcript = session()
    transcript.prompt("One.")
    transcript.prompt("Two.")
    first, second = lines(transcript.rows)
    path = projects / "live.jsonl"
    for data, prompts in [(first.rstrip(), 1), (b"\n" + second[:40], 1), (second[40:], 2)]:
        append(path, data)
        assert ledger.refresh().value("select count(*) from turns") == prompts
        assert ledger.value("select count(*) from rejected_lines") == 0
        assert ledger.is_up_to_date()


def test_a_rewritten_file_is_read_again_and_what_it_lost_stays(ledger, projects):
    transcript = session()
    transcript.prompt("Alpha")
    path = save(projects, transcript)
    ledger.refresh()

    times = path.stat()
    path.write_text(path.read_text().replace("Alpha", "Gamma"))
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert ledger.refresh().column("select prompt from turns") == ["Gamma"]

    other = session(2)
    checked_fix(other)
    save(projects, other, path.name)
    assert sorted(ledger.refresh().column("select prompt from turns")) == ["Fix the rounding.", "Gamma"]


def test_an_edit_in_the_middle_of_a_file_that_has_also_grown_is_noticed(ledger, projects):
    transcript = session()
    for reply in ("word " * 30_000, "Typo here.", "word " * 30_000):
        unchecked_fix(transcript, reply)
    path = save(projects, transcript)
    ledger.refresh()
    for edit, replies in ((b"Typo here.", {"Typo here."}), (b"Mended it.", {"Mended it."})):
        known = len(transcript.rows)
        checked_fix(transcript)
        path.write_bytes(
            path.read_bytes().replace(b"Typo here.", edit) + b"".join(lines(transcript.rows[known:]))
        )
        first = ledger.value("select min(entry_no) from internal.entries")
        assert set(ledger.refresh().column("select text from messages where length(text) = 10")) == replies
        was_resumed = first == ledger.value("select min(entry_no) from internal.entries")
        assert was_resumed == (edit == b"Typo here.")


def test_a_mended_line_is_no_longer_rejected(ledger, projects):
    transcript = session()
    checked_fix(transcript)
    path = save(projects, transcript)
    append(path, b"{torn\n")
    assert ledger.refresh().value("select count(*) from rejected_lines") == 1
    save(projects, transcript)
    assert ledger.refresh().value("select count(*) from rejected_lines") == 0


def test_facts_and_scores_outlive_their_source(ledger, projects):
    transcript = session()
    unchecked_fix(transcript)
    path = save(projects, transcript)
    before = ledger.refresh().contents()
    path.unlink()
    assert before["scores"]
    assert ledger.refresh().contents() == before


def test_a_file_added_by_path_is_followed_afterwards(ledger, tmp_path):
    transcript = session()
    checked_fix(transcript)
    ledger.refresh(save(tmp_path / "outside", transcript))
    checked_fix(transcript)
    save(tmp_path / "outside", transcript)
    assert ledger.refresh().value("select count(*) from turns") == 2


def test_a_new_reader_reads_surviving_sources_again(ledger, projects, monkeypatch):
    kept, deleted = session(1), session(2)
    for transcript in (kept, deleted):
        checked_fix(transcript)
        path = save(projects, transcript)
    before = ledger.refresh().contents()
    path.unlink()
    for module in (ingest, read_so_far, read_file):
        monkeypatch.setattr(module, "READER_VERSION", READER_VERSION + 1)
    assert not ledger.is_up_to_date()
    assert ledger.refresh().contents() == before
    versions = dict(ledger.rows("select distinct session_id, reader_version from internal.entries"))
    assert versions == {kept.session_id: READER_VERSION + 1, deleted.session_id: READER_VERSION}


def test_an_unreadable_file_is_named_and_the_rest_is_read(ledger, projects, monkeypatch):
    def refusing_open(path, *arguments, **options):  # Root can read anything, so chmod won't do.
        if path.endswith("locked.jsonl"):
            raise PermissionError(13, "Permission denied")
        return builtins.open(path, *arguments, **options)

    for seed, name in enumerate(("open.jsonl", "locked.jsonl")):
        transcript = session(seed)
        checked_fix(transcript)
        path = save(projects, transcript, name)
    with monkeypatch.context() as patch:
        patch.setattr(read_file, "open", refusing_open, raising=False)
        run = refresh(ledger.context())
    assert run.warnings == [
        f"{path} cannot be read: Permission denied. It was skipped; check its permissions."
    ]
    assert ledger.value("select count(*) from turns") == 1
    assert ledger.refresh().value("select count(*) from turns") == 2
