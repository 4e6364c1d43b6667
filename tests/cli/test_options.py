"""Options that are repeated or out of range, and turns dated in the future."""

from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import click
import pytest

from beast_ledger.cli.app import beast as command_group
from tests.support.commands import beast, beast_json
from tests.support.transcripts import START, save, session, unchecked_fix


def options_of(command, words=()):
    yield from ((words, each) for each in command.params if isinstance(each, click.Option))
    for name, inner in getattr(command, "commands", {}).items():
        yield from options_of(inner, (*words, name))


def test_no_option_silently_drops_a_value():
    single = [
        (words, each) for words, each in options_of(command_group) if not (each.is_flag or each.multiple)
    ]
    assert len(single) > 30
    for words, option in single:
        name = option.opts[0]
        assert f"{name} takes one value" in beast(*words, name, 1, name, 2, code=2).output


def test_every_as_of_refuses_the_future():
    commands = [words for words, each in options_of(command_group) if "--as-of" in each.opts]
    assert ("digest",) in commands
    for words in commands:
        assert "is in the future" in beast(*words, "--as-of", date.today() + timedelta(2), code=2).output


@pytest.fixture
def transcripts(projects):
    made = [session(n, START + timedelta(n), cwd=f"/home/dev/{name}") for n, name in enumerate("abc")]
    for transcript in made:
        unchecked_fix(transcript)
        save(projects, transcript)
    return made


def test_projects_add_up(transcripts):
    chosen, both = ["--project", "a", "--project", "c"], ["/home/dev/a", "/home/dev/c"]
    report = beast_json("report", *chosen)
    assert (report["projects"], report["coverage"]["sessions"]) == (both, 2)
    assert beast_json("changes", *chosen)["projects"] == both
    assert {flag["project"] for flag in beast_json("flags", *chosen)} == set(both)


def test_a_turn_dated_next_year_is_not_the_latest_and_is_accounted_for(transcripts, projects):
    next_year = datetime.now(UTC) + timedelta(365)
    transcripts[0].clock = next_year
    for transcript in (transcripts[0], session(9, next_year)):
        unchecked_fix(transcript)
        save(projects, transcript)
    assert beast_json("replay", "last")["session_id"] == transcripts[-1].session_id
    report, status = beast_json("report"), beast_json("status")
    assert (report["coverage"]["turns"], report["coverage"]["future_turns"], status["turns"]) == (3, 2, 5)
    assert status["last_turn_day"] == "2026-03-04"
    for shown in (beast("report").stdout, beast("status").stdout, Path(report["page"]).read_text("utf-8")):
        assert "2 turns dated after today" in shown
    assert beast_json("flags", "--days", 7) == []
    assert beast_json("forensics")["sessions"] == report["coverage"]["sessions"] == 3
