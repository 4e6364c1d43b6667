"""What an earlier release failed to redact goes at the first refresh, judged by searching every byte."""

import json
from unittest.mock import patch

import duckdb
import pytest

from beast_ledger.models.demo.transcript import bash
from beast_ledger.models.text import redaction
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.home import write_private
from beast_ledger.pipelines.steps import draft
from beast_ledger.pipelines.steps.ingest import old_secrets
from beast_ledger.pipelines.warehouse.backups import back_up_ledger
from tests.features.privacy.test_forget import places_of
from tests.support.commands import beast
from tests.support.ledger import Ledger
from tests.support.transcripts import save, session, unchecked_fix

SECRET = "zanzibar42"
SAID = f"The password is {SECRET}, and all tests pass."
COMMAND = f'redis-cli -a {SECRET} get "a"'


def hook_row(name):
    said = [{"kind": "spiral", "text": COMMAND, "evidence": [COMMAND]}]
    calls = [{"id": name, "tool": "Bash", "input": {"command": COMMAND}, "outcome": "failed", "result": SAID}]
    row = {"v": 1, "event": "Stop", "id": name, "at": 1.7e9, "session_id": name}
    return json.dumps(row | {"text": SAID, "said": said, "calls": calls}) + "\n"


@pytest.fixture
def unredacted(ledger, projects, tmp_path):
    """A home from before these rules, whose transcripts are gone."""
    transcript = session()
    transcript.prompt(SAID)
    transcript.use(bash(COMMAND, SAID))
    unchecked_fix(transcript, SAID)
    path, home = save(projects, transcript), ledger.home
    write_private(home.raw_hooks / "archived.jsonl", hook_row("archived"))
    journal.append(home, "notes", journal.new_row("note", quote=SAID))
    with (
        patch.object(redaction, "secret_spans", return_value=[]),
        patch.object(old_secrets, "REDACTION_VERSION", 1),
    ):
        back_up_ledger(ledger.refresh().home)
        Ledger(home.side_home_for([path]).root).refresh()
    with duckdb.connect(home.ledger) as connection:
        connection.execute("delete from internal.state where key = 'settled'")
    path.unlink()
    write_private(home.raw_hooks / "unread.jsonl", hook_row("unread") + "{torn " + SAID)
    for name in (
        "reports/latest.html",
        "digests/1.md",
        "proposals/1.md",
        "audits/1.md",
        "backups/damaged-1.duckdb",
    ):
        write_private(home.root / name, SAID)
    return ledger


def test_the_first_refresh_cleans_the_whole_home_and_loses_nothing(unredacted):
    ledger, facts = unredacted, "select tool_call_id, turn_id, outcome from tool_calls order by all"
    before, old_digests = ledger.rows(facts), ledger.column("select digest from internal.entries")
    assert {"internal.entries", "internal.hook_rows", "internal.journal", "main.score_observations"} <= set(
        places_of(ledger, SECRET)
    )
    beast("refresh")
    assert places_of(ledger, SECRET) == []
    assert ledger.rows(facts) == before
    assert ledger.column("select command from tool_calls where command is not null") == [
        COMMAND.replace(SECRET, redaction.MASK)
    ]
    assert len(set(old_digests) - set(ledger.column("select digest from internal.entries"))) == 2
    assert ledger.column("select session_id from nudges order by 1") == ["archived", "unread"]
    assert (ledger.home.digests / "1.md").read_text() == SAID.replace(SECRET, redaction.MASK)
    assert ledger.is_up_to_date()

    (side,) = (ledger.home.root / "side").iterdir()
    assert places_of(Ledger(side), SECRET) == []
    ledger.home.ledger.unlink()
    with patch.object(
        draft, "redact_what_is_stored", return_value=False
    ):  # The backup must be clean already.
        beast("restore")
    assert ledger.rows(facts) == before
    assert places_of(ledger, SECRET) == []


def test_a_backup_is_cleaned_and_kept_where_the_ledger_is_lost(unredacted):
    unredacted.home.ledger.unlink()
    beast("refresh")
    beast("restore")
    assert unredacted.value("select count(*) from turns") == 2
    assert places_of(unredacted, SECRET) == []
