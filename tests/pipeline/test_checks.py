"""Every data-quality check passes on good data, and can fail."""

import re
import shutil

import duckdb
import pytest

from beast_ledger.pipelines.features.upkeep.quality import all_checks, run_checks
from beast_ledger.pipelines.warehouse import catalog
from beast_ledger.pipelines.warehouse.reader import open_ledger
from tests.support.commands import beast, beast_json
from tests.support.transcripts import append, checked_fix, save, session

GENERATED = [check for check in all_checks() if check.name in ("grain", "ranges", "references")]


def faults(check):
    """For each thing that the check guards, a row that breaks it."""
    table = catalog.tables()[check.table]
    if check.name == "grain":
        yield "*"
    for name, column in table.columns.items():
        if check.name == "references" and column.references:
            yield f"* replace ('nowhere' as {name})"
        if check.name == "ranges":
            wrong = [99 if column.type == "integer" else "'other value'"] if column.values else []
            wrong += [column.at_least - 1] if column.at_least is not None else []
            wrong += [column.at_most + 1] if column.at_most is not None else []
            yield from (f'* replace (({value})::{column.type} as "{name}")' for value in wrong)
    if check.name == "ranges" and "rate_low" in table.columns:
        yield "* replace (0.5 as rate, 0.6 as rate_low, 0.7 as rate_high)"


@pytest.mark.parametrize("check", GENERATED, ids=lambda check: f"{check.table}.{check.name}")
def test_each_generated_check_can_fail(demo_ledger, check):
    relation = catalog.table(check.table).relation
    check = check._replace(
        query=check.query.replace(f"from {relation} ", "from spoilt "),
        proof=re.sub(r"from \S+$", "from spoilt", check.proof),
    )
    with open_ledger(demo_ledger.home) as connection:
        connection.execute(f"create temp table spoilt as from {relation}")
        assert check.problems(connection.execute) == []
        source = relation
        if not connection.execute(f"from {source} limit 1").fetchall():
            types = catalog.tables()[check.table].types
            nulls = (f'null::{kind} as "{name}"' for name, kind in types.items())
            source = f"(select {', '.join(nulls)})"
        tried = list(faults(check))
        for fault in tried:
            connection.execute(
                f"""create or replace temp table spoilt as
                with one as materialized (from {source} limit 1)
                {"from one union all" if check.name == "grain" else ""} select {fault} from one"""
            )
            assert check.problems(connection.execute), fault
        assert tried


@pytest.fixture
def transcript_path(ledger, projects):
    transcript = session()
    for _ in range(5):
        checked_fix(transcript)
    path = save(projects, transcript)
    ledger.refresh()
    return path


def problems(ledger, name):
    (check,) = [check for check in all_checks() if check.name == name]
    (outcome,) = run_checks(ledger.context(), [check])
    return [outcome.problems] if outcome.problems else []


def test_freshness_fails_only_when_something_has_waited(ledger, transcript_path):
    with duckdb.connect(ledger.home.ledger) as connection:
        connection.execute(
            "update internal.state set value = '2026-01-01T00:00:00Z' where key = 'refreshed_at'"
        )
    assert problems(ledger, "freshness") == []
    append(transcript_path, b"\n")
    assert problems(ledger, "freshness")[0].startswith("hours_behind is")


def test_a_sudden_rise_in_unknown_rows_fails_and_a_steady_share_does_not(ledger, projects, transcript_path):
    append(transcript_path, b'{"type": "hologram"}\n' * 10)
    assert problems(ledger.refresh(), "no_sudden_rise") == ["rise_in_unknown_share is 0.25"]
    later = transcript_path.read_text().replace("2026-03-02", "2026-04-02")
    (projects / "later.jsonl").write_text(later)
    assert problems(ledger.refresh(), "no_sudden_rise") == []


def test_beast_check_reports_a_failure_with_its_remedy(ledger, transcript_path):
    append(transcript_path, b"{torn\n" * 3)
    ledger.refresh()
    (failed,) = [each for each in beast_json("check", code=1) if not each["has_passed"]]
    assert (failed["table"], failed["check"]) == ("rejected_lines", "share")
    assert "from rejected_lines" in failed["remedy"]


def test_the_corpus_passes_every_check(corpus_ledger, ledger):
    shutil.copytree(corpus_ledger.home.root, ledger.home.root)
    assert beast("check").stdout == f"{len(all_checks())} of {len(all_checks())} checks passed.\n"
