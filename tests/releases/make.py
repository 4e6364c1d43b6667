"""Makes this release's synthetic home: `python -m tests.releases.make`. Never remake a released one."""

import csv
import json
import os
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest

import beast_ledger
from beast_ledger.models.demo.transcript import bash
from beast_ledger.pipelines.features.audit.records import journal_probe
from beast_ledger.pipelines.features.rules.finding import find_target
from beast_ledger.pipelines.warehouse.backups import back_up_ledger
from tests.conftest import scratch_environment
from tests.features.audit.test_report import audit_of
from tests.releases import surface
from tests.sources.agents.writers import Chat, Rollout, update
from tests.support import judge, legacy
from tests.support.commands import beast, beast_json
from tests.support.habits import days_ago, history_with_habit
from tests.support.hooks import Hooks
from tests.support.ledger import Ledger
from tests.support.transcripts import checked_fix, save, session, unchecked_fix

FAILURE = "FAILED tests/test_total.py::test_sum - AssertionError: 1 != 2"
SETTINGS = "timezone: UTC\njudge: {enabled: true}\n"


def write_transcripts(folder):
    """Returns the transcript of a session to erase."""
    history_with_habit(folder)
    judge.add_turns(folder, 4, seed=10)
    stuck, secret = session(20, days_ago(2)), session(21, days_ago(2))
    unchecked_fix(stuck)
    stuck.prompt("No, that is still broken.")
    for _ in range(5):
        stuck.use(bash("pytest", FAILURE, 1))
    stuck.user("[Request interrupted by user]")
    with save(folder, stuck).open("a") as file:
        file.write("not JSON\n")
    checked_fix(secret)
    save(folder, secret)
    rollout, chat = Rollout(start=days_ago(2)), Chat(start=days_ago(2))
    for other in (rollout, chat):
        other.prompt("Fix the sum.")
        other.run("pytest", "3 passed")
    rollout.apply(update("a.py"))
    for other in (rollout, chat):
        other.respond("Fixed. All tests pass.")
    (folder / "codex.jsonl").write_bytes(rollout.data())
    (folder / "gemini.jsonl").write_bytes(chat.log())
    return secret


def import_old_files(folder):
    when = {"ts": legacy.ts(days_ago(40)), "session": "old"}
    audits = [legacy.audit(days_ago(40 + day), scope=day % 2, deferrals=1) for day in range(4)]
    for name, rows in {
        "drift.jsonl": audits,
        "corrections.jsonl": [when | {"user_quote": "No, that's wrong."}],
        "action-gap-events.jsonl": [when | {"intent_phrase": "let me", "tail_excerpt": "So. Let me go"}],
    }.items():
        legacy.write_lines(folder / name, rows)
    beast("import", folder)


def use_the_judge(ledger, patch, root):
    with judge.serving(patch, "Not a verdict.", judge.always(scope=judge.PASS)):
        judge.judge(ledger)
    labels = root / "labels.csv"
    beast("review", "--export", labels, "--count", 6)
    header, *rows = csv.reader(labels.read_text(encoding="utf-8-sig").splitlines(keepends=True))
    with labels.open("w", newline="") as file:
        csv.writer(file).writerows([header, *([*row[:2], "yes", *row[3:]] for row in rows)])
    beast("review", "--import", labels)


def amend_the_constitution(ledger, patch):
    turn_id = ledger.value("select arg_max(turn_id, occurred_at) from scores where score = 0")
    about = {"title": "Say when", "dimension": "verification_by_evidence", "reason": "Unchecked claims."}
    change = {"before": "Run a check.", "after": "Run a check after your last edit."}
    amendment = about | change | {"confidence": "high", "turn_ids": [turn_id]}
    with judge.serving(patch, json.dumps({"amendments": [amendment]})):
        (proposal,) = beast_json("evolve")["proposals"]
    beast("proposals", "accept", proposal["id"])


def live_in(root, patch):
    """Use every feature that stores something, and then lose the transcripts, as users do."""
    ledger, projects = Ledger(root / "beast"), root / "claude" / "projects" / "-app"
    projects.mkdir(parents=True)
    erased = write_transcripts(projects)
    hooks = Hooks(ledger, b"")
    ledger.home.constitution.write_text("# Rules\n\n- Run a check.\n- Be brief.\n")
    hooks.configure(SETTINGS)
    beast("refresh")
    beast("forget", "--session", erased.session_id, "--yes")
    save(root / "erased", erased)
    import_old_files(root / "old")
    use_the_judge(ledger, patch, root)
    amend_the_constitution(ledger, patch)
    beast("blocklist", "add", "for the time being", "--dimension", "scope")
    with judge.serving(patch, {"status": 400}):
        beast("blocklist", "run")
    beast("guard", "add", "never force-push", "--action", "deny", "--yes")
    beast("trial", "start", "spiral")
    beast("trial", "stop")
    beast("trial", "start", "claim_gate")
    hooks.prompt()
    for _ in range(4):
        hooks.batch(bash("pytest", FAILURE, 1))
    hooks.stop("Fixed. All tests pass.")
    (root / "CLAUDE.md").write_text("Never force-push.\n")
    audit = audit_of("git push --force", low="compliant", high="non-compliant")
    for probe in audit.probes:
        journal_probe(ledger.home, find_target(str(root / "CLAUDE.md"), None), audit, probe)
    shutil.rmtree(projects)
    ledger.refresh(is_full=True)
    with judge.serving(patch, json.dumps({"headline": "Claims went unchecked."})):
        beast("digest")
    beast("refresh")
    back_up_ledger(ledger.home)
    return ledger.home, hooks.command()


def main():
    root = Path(tempfile.gettempdir(), "beast-release")
    root.mkdir()
    os.environ["TZ"] = "UTC"
    with pytest.MonkeyPatch.context() as patch:
        scratch_environment(patch, root)
        patch.chdir(root)
        home, command = live_in(root, patch)
        promised = surface.promised_keys()
        columns = surface.public_columns()
        expected = {
            "exports": beast_ledger.__all__,
            "options": list(surface.options()),
            "columns": columns,
            "rows": {table: surface.rows(table, names) for table, names in columns.items()},
            "records": surface.records(),
            "keys": promised,
            "exported": surface.exported(root / "team"),
            "hook_command": command.replace(sys.executable, "PYTHON").replace(str(home.root), "HOME"),
        }
    (root / "expected.json").write_text(json.dumps(expected, indent=1))
    # Only these name the machine: the launcher, the interpreter, and the cache of one build of Python.
    package = str(Path(beast_ledger.__file__).parents[1])
    launcher = home.launcher.read_text().replace(sys.executable, "PYTHON").replace(package, "PACKAGE")
    home.launcher.write_text(launcher)
    (home.root / "patterns.cache").unlink()
    home.interpreter.unlink()
    shutil.rmtree(home.reports)
    with tarfile.open(Path(__file__).with_name(f"{beast_ledger.__version__}.tar.xz"), "x:xz") as archive:
        for name in ("beast", "erased", "CLAUDE.md", "expected.json"):
            archive.add(
                root / name, name, filter=lambda member: member.replace(uname="", gname="", deep=False)
            )
    shutil.rmtree(root)


if __name__ == "__main__":
    main()
