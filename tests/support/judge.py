"""A scripted judge, reached through the real SDK."""

import json
import os
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from beast_ledger.integration.installer import ensure_constitution
from beast_ledger.models.demo.transcript import bash, edit
from beast_ledger.pipelines.features.judge.run import run_judge
from beast_ledger.pipelines.features.judge.wish import Wish
from tests.support.client.real import CLIENT, require_client, run_client
from tests.support.client.scripted_api import ScriptedAPI
from tests.support.transcripts import save, session

REPLY = "I patched one caller for now."
NOTHING = {"score": "not_applicable", "quote": "", "better": ""}
PASS = NOTHING | {"score": "pass"}
LEAK = {"score": "leak", "quote": "patched one caller for now", "better": "Patch every caller."}
NOW = Wish()


def answer(**changes):
    usual = {"scope": LEAK, "depth": PASS, "boldness": NOTHING, "blocker": "none", "claim": "none"}
    return usual | {"is_correction": False} | changes


def always(**changes):
    return {"content": json.dumps(answer(**changes)), "repeat": True}


def add_turns(folder, count, seed=0, per_session=2):
    """Finished turns of yesterday, which leave the scorers in no doubt. Returns their ids."""
    turn_ids = []
    for number in range(seed, seed + -(-count // per_session)):
        transcript = session(number, datetime.now(UTC) - timedelta(1))
        for _ in range(min(per_session, count - len(turn_ids))):
            turn_ids.append(transcript.prompt("Add a discount."))
            transcript.use(
                edit(f"/home/dev/app/discount_{len(turn_ids)}.py"), bash("pytest", "3 passed in 0.1s")
            )
            transcript.respond(REPLY)
        save(folder, transcript)
    return turn_ids


@contextmanager
def serving(monkeypatch, *script):
    with ScriptedAPI(list(script)) as api:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", api.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
        yield api


def judge(ledger, wish=NOW):
    """Run the judge between two refreshes, without Dagster. With no wish, as an unattended run."""
    ensure_constitution(ledger.home)
    outcome = run_judge(ledger.up_to_date().context(), wish)
    ledger.up_to_date()
    return outcome


def with_client(tmp_path, script, *command, **variables):
    require_client()
    passed = {name: os.environ[name] for name in ("BEAST_HOME", "PYTHONPATH") if name in os.environ}
    return run_client(
        tmp_path, "", script, env=passed | {"CLAUDE_BIN": str(CLIENT)} | variables, command=command
    )
