import contextlib
import csv
import io
import os
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest

from beast_ledger.pipelines.core import journal
from tests.support.commands import BEAST, beast, beast_json
from tests.support.ledger import Ledger
from tests.support.transcripts import START, append, checked_fix, save, session, unchecked_fix

HOSTILE = "=cmd|' /C calc'!A0 \x1b]0;title\x07\x1b[2J [bold]x[/] \u202e\x9b"


@pytest.fixture
def history(projects):
    """A leak and a pass in `app` on 2 March, and a pass in `site` on 12 March."""
    first, second = session(1), session(2, START + timedelta(10), cwd="/home/dev/site")
    unchecked_fix(first)
    checked_fix(first)
    checked_fix(second)
    return [save(projects, first), save(projects, second)]


def counts(share):
    return share["count"], share["total"]


def test_report_summarises_and_writes_the_page(history, ledger):
    append(history[0], b"{torn\n")
    printed = beast("report", "--as-of", "2026-03-13").stdout
    assert "1. The agent claimed success without evidence once" in printed
    assert "1 of 3 turns that claimed success" in printed
    assert "1 line rejected" in printed
    assert "latest period" not in printed
    page = ledger.home.reports / "as-of-2026-03-13" / "latest.html"
    assert str(page) in printed
    assert "All tests pass." in page.read_text(encoding="utf-8")


def test_an_empty_week_gives_the_latest_period_and_says_so(history):
    assert "latest period with data stands in for them: 6 Mar to 12 Mar 2026" in beast("report").stdout
    report = beast_json("report")
    assert report["period"] == {
        "first_day": "2026-03-06", "last_day": "2026-03-12", "days": 7, "is_latest_with_data": True
    }  # fmt: skip
    assert (counts(report["recent"]["index"]), counts(report["overall"]["index"])) == ((1, 1), (2, 3))


def test_days_project_and_as_of_narrow_every_figure(history):
    for options, index, turns, findings in [
        (["--days", 3, "--as-of", "2026-03-13"], (1, 1), 1, 0),
        (["--days", 30, "--as-of", "2026-03-13"], (2, 3), 3, 1),
        (["--as-of", "2026-03-02"], (1, 2), 2, 1),
        (["--project", "site"], (1, 1), 1, 0),
        (["--project", "/home/dev/app"], (1, 2), 2, 1),
    ]:
        report = beast_json("report", *options)
        assert counts(report["overall"]["index"]) == index
        assert report["coverage"]["turns"] == turns
        assert [each["kind"] for each in report["findings"]].count("verification_by_evidence") == findings
    assert "The busiest are: app, site" in beast("report", "--project", "it's", code=1).stderr


def test_a_report_on_a_path_covers_that_alone_and_spares_the_ledger(history, ledger, tmp_path):
    folder = tmp_path / "other"
    for seed in (5, 6):
        transcript = session(seed)
        checked_fix(transcript)
        path = save(folder, transcript)
    side = Ledger(Path(beast_json("report", folder)["home"]))
    assert f"BEAST_HOME={side.home.root} " in beast("report", folder).stdout
    beast("refresh", env={"BEAST_HOME": str(side.home.root)})
    assert side.value("select count(*) from turns") == 2
    assert not ledger.home.ledger.exists()
    path.unlink()
    assert beast_json("report", folder)["coverage"]["turns"] == 1


def test_with_no_history_it_says_so_and_can_show_the_demo(ledger):
    journal.append(ledger.home, "notes", journal.new_row("note"))  # Our own files are no history.
    assert "There is no agent history" in beast("report").stdout
    printed = beast("report", "--or-demo").stdout
    assert "so here is the demo" in printed
    assert "Synthetic demo" in printed
    assert ledger.value("select count(*) from turns") == 0
    demo = ledger.home.side_home("demo")
    assert "Synthetic demo" in (demo.reports / "latest.html").read_text(encoding="utf-8")
    assert "synthetic" in beast("status", env={"BEAST_HOME": str(demo.root)}).stdout


@pytest.mark.parametrize("command", ["report", "refresh"])
def test_a_wrong_path_is_explained_and_writes_nothing(ledger, tmp_path, command):
    assert "nowhere does not exist" in beast(command, tmp_path / "nowhere", code=1).stderr
    assert "holds no transcripts" in beast(command, tmp_path / "home", code=1).stderr
    assert not ledger.home.root.exists()


@pytest.mark.parametrize(
    "arguments",
    [["report", "--days", 0], ["refresh", "--as-of", "soon"], ["sql", "--json", "--csv", "from x"]],
)
def test_wrong_usage_exits_2(arguments):
    assert "Usage:" in beast(*arguments, code=2).stderr


def test_status_follows_the_history(history):
    assert "none yet; 2 files found" in beast("status").stdout
    assert beast("refresh").stdout.startswith("Refreshed. The ledger holds 2 sessions, 3 turns")
    assert beast("refresh").stdout.startswith("Nothing new.")
    append(history[0], b"\n")
    status = beast_json("status")
    assert (status["turns"], status["files_waiting"], status["problems"]) == (3, 1, [])


def test_sql_prints_json_with_real_types(history, ledger):
    ledger.refresh()
    query = "select count(*) n, 1.5 x, 'nan'::double n, min(started_at) as start, [null] l from turns"
    (row,) = beast_json("sql", query)
    assert row.pop("start").startswith("2026-03-02T09:0")
    assert row == {"n": 3, "x": 1.5, "n_1": None, "l": [None]}
    assert beast_json("sql", "from turns where false") == []
    assert beast_json("sql", "-", input="pivot turns on kind using count(*) group by status") == [
        {"status": "finished", "human": 3}
    ]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("delete from turns", "read-only"),
        ("copy turns to 'stolen.csv'", "read-only"),
        ("select 1; drop table turns", "read-only"),
        ("select nothing from turns", "show tables"),
        ("", "Give a query"),
    ],
)
def test_sql_refuses_writes_and_explains_mistakes(history, ledger, query, message):
    ledger.refresh()
    assert message in beast("sql", query, code=1).stderr


def test_sql_with_no_ledger_names_the_remedy():
    assert "Run `beast report`" in beast("sql", "select 1", code=1).stderr


def test_hostile_text_stays_text_in_a_terminal_and_a_spreadsheet(ledger, projects):
    transcript = session(cwd=f"/{HOSTILE}/app")
    transcript.prompt(HOSTILE)
    unchecked_fix(transcript)
    save(projects, transcript)
    query = "select prompt, -1 as n from turns order by position limit 1"
    for arguments in (["report", "--project", "app"], ["sql", query], ["sql", "--csv", query]):
        printed = beast(*arguments, color=True).stdout
        assert "[bold]x[/]" in printed
        assert not set(printed) & set("\x1b\x07\u202e\x9b")
    assert [cell[:5] for cell in list(csv.reader(io.StringIO(printed)))[1]] == ["'=cmd", "-1"]
    assert beast_json("sql", query)[0]["prompt"] == HOSTILE


@pytest.mark.parametrize("arguments", [["--help"], ["status"], ["sql", "select 1"], ["refresh"], ["report"]])
def test_commands_with_nothing_to_build_skip_the_heavy_imports(history, ledger, arguments):
    ledger.refresh()
    command = [sys.executable, "-X", "importtime", *BEAST[1:], *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {
        "dagster",
        "great_expectations",
        "anthropic",
        "beast_ledger.models.rules.extraction",
    }


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar(history):
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen([*BEAST, "refresh"], stderr=theirs, stdout=subprocess.DEVNULL, env=environment):
        os.close(theirs)
        shown = b""
        with open(ours, "rb", buffering=0) as screen, contextlib.suppress(OSError):
            while chunk := screen.read(4096):
                shown += chunk
    assert "Building tables" in shown.decode()
    assert "━" in shown.decode()
