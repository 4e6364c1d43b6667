"""Erasure and exclusion, judged by searching every byte of the home."""

import shutil
import subprocess
from datetime import timedelta
from hashlib import sha256
from unittest.mock import patch

import pytest

from beast_ledger.hooks import files
from beast_ledger.hooks.exclusion import _maybe_listed
from beast_ledger.hooks.repositories import is_excluded, project_of
from beast_ledger.pipelines.core.home import write_private
from beast_ledger.pipelines.outputs.snapshot import publish_snapshot
from beast_ledger.pipelines.warehouse.backups import back_up_ledger
from beast_ledger.pipelines.warehouse.reader import open_ledger
from tests.sources.agents.writers import Chat
from tests.support.commands import beast, beast_json
from tests.support.habits import days_ago
from tests.support.hooks import NO_BACKGROUND, recent_history
from tests.support.judge import LEAK, always, judge, serving
from tests.support.ledger import Ledger
from tests.support.legacy import audit, write_lines
from tests.support.transcripts import append, checked_fix, fork, lines, save, session, unchecked_fix

CANARY = "zanzibar"


def places_of(ledger, *words):
    """The ledger's text is compressed, so its tables are searched as well as its bytes."""
    files = [path for path in ledger.home.root.rglob("*") if path.is_file()]
    contents = {path.name: f"{path}".encode() + path.read_bytes() for path in files}
    with open_ledger(ledger.home) as connection:
        tables = connection.execute("select schema_name || '.' || table_name from duckdb_tables()")
        for (table,) in tables.fetchall():
            contents[table] = repr(connection.execute(f"from {table}").fetchall()).encode()
    return sorted(name for name, data in contents.items() if any(word.encode() in data for word in words))


def test_a_session_leaves_no_trace_and_is_not_read_again(hooks, ledger, projects, tmp_path, monkeypatch):
    secret = session(50, days_ago(1) + timedelta(hours=14))
    turn_id = unchecked_fix(secret, f"The {CANARY} tests pass. I patched one caller for now.")
    path, copy = save(projects, secret), fork(secret)
    kept_turn = checked_fix(copy)
    save(projects, copy)
    recent_history(projects, claim="I patched one caller for now. Fixed.")
    hooks.prompt(CANARY, session_id=secret.session_id)
    hooks.configure("judge: {enabled: true}")
    with serving(monkeypatch, always(scope=LEAK | {"better": "Patch all."})):
        spent = judge(ledger).usd
    hooks.configure()
    old = write_lines(tmp_path / "drift.jsonl", [audit(days_ago(9), secret.session_id, scope=0)])
    for command in (["import", old], ["report"], ["digest", "--as-of", days_ago(1).date()], ["evolve"]):
        beast(*command)
    publish_snapshot(ledger.home)
    hooks.prompt()  # Another session, which may be shown a quote of it.
    back_up_ledger(ledger.refresh().home)
    ran = f'{{"cells": [{{"source": "1", "outputs": [{{"text": "{CANARY}"}}]}}]}}'
    write_private(ledger.home.root / "notebooks" / ".ipynb_checkpoints" / "a.ipynb", ran)
    assert {"latest.html", "models.jsonl", "legacy.jsonl", "internal.entries"} <= set(
        places_of(ledger, CANARY, secret.session_id)
    )

    assert "1 turn of 1 session" in beast("forget", "--session", secret.session_id[:8], code=2).stderr
    assert beast_json("forget", "--session", secret.session_id[:8], "--yes")["turns"] == 1
    assert places_of(ledger, CANARY, secret.session_id, turn_id) == []
    assert ledger.column(f"select turn_id from turns where session_id = '{copy.session_id}'") == [kept_turn]
    assert ledger.value("select count(*) from turns") == 11
    assert ledger.value("select sum(cost_usd) from model_calls") == pytest.approx(spent)
    assert len(list(ledger.home.backups.glob("*.duckdb"))) == 1 and ledger.is_up_to_date()

    hooks.prompt(CANARY, session_id=secret.session_id)  # It is still running.
    assert places_of(ledger, CANARY, secret.session_id) == []
    save(projects, copy)
    save(projects, fork(secret, seed=98))
    path.rename(path.with_name("moved.jsonl"))
    assert beast_json("import", old)[0]["skipped"] == {"you have erased it": 1}
    assert places_of(ledger, CANARY, secret.session_id, turn_id) == []


def test_before_cuts_through_a_session_and_a_project_goes_whole(ledger, projects):
    long = session(1, days_ago(9))
    unchecked_fix(long, f"Fixed {CANARY}.")
    long.clock = days_ago(2)
    kept_turn = checked_fix(long)
    save(projects, long)
    other = session(2, days_ago(2), cwd="/home/dev/clandestine")
    checked_fix(other)
    folder = save(projects.with_name("-home-dev-clandestine"), other).parent
    write_lines(folder / "titles.jsonl", [{"type": "summary", "summary": "Only a title."}])
    below = session(3, days_ago(2), cwd="/home/dev/clandestine/api")
    spared_turn = checked_fix(below)
    save(projects, below)
    for name in (f"digests/beast-mode/{days_ago(9).date()}.md", ".snapshot.json.0123abcd", "side/.DS_Store"):
        write_private(ledger.home.root / name, CANARY * ("side" not in name))
    assert "after tomorrow" in beast("forget", "--before", days_ago(-3).date(), "--yes", code=1).stderr
    assert "Give one of" in beast("forget", "--yes", code=2).stderr
    with patch("beast_ledger.cli.commands.privacy.refreshed", side_effect=[None, KeyboardInterrupt]):
        beast("forget", "--before", days_ago(5).date(), "--yes", code=1)
    save(projects, long)
    assert "cut short" in beast("forget", "--session", "none", code=1).stderr
    (ledger.home.journal / "erasures.jsonl").write_text("A damaged record must not hide the next one.\n")
    assert "leaves 1 project below" in beast("forget", "--project", "clandestine", "--yes").stderr
    write_lines(folder / "later.jsonl", [{"type": "summary", "summary": "Another."}])
    (projects / "torn.jsonl").write_text("{torn\n")
    assert set(ledger.refresh().column("select turn_id from turns")) == {kept_turn, spared_turn}
    assert ledger.value("select path from rejected_lines").endswith("torn.jsonl")
    assert places_of(ledger, CANARY, "-clandestine", other.session_id) == []
    side = Ledger(ledger.home.side_home_for([folder]).root).refresh()
    assert side.value("select count(*) from internal.entries") == 0


@pytest.fixture
def worktree(tmp_path):
    """A worktree of `client` that lies outside it, and holds a repository of its own."""
    repository, linked = tmp_path / "client", tmp_path / "elsewhere" / "fix"
    repository.mkdir()
    git = ["git", "-C", repository, "-c", "user.name=Dev", "-c", "user.email=dev@example.com"]
    for words in (
        ["init"],
        ["commit", "--allow-empty", "-m", "Start"],
        ["worktree", "add", linked],
        ["init", linked / "vendor"],
    ):
        subprocess.run([*git, *words], check=True, capture_output=True)
    return linked


def test_a_worktree_is_excluded_as_its_original_would_be(worktree, tmp_path):
    def excluded(*places):
        folders = [str(tmp_path / "client" / each) for each in places]
        return [is_excluded(str(worktree / each), folders) for each in ("", "vendor/lib", "secret/api")]

    assert excluded("") == [True, True, True]
    assert excluded("secret") == [False, False, True]
    assert excluded("../other") == [False, False, False]
    (worktree / ".git").write_text("gitdir: ../../client/.git/worktrees/fix\n")
    (tmp_path / "link").symlink_to(worktree)
    assert project_of(str(tmp_path / "link")) == str(tmp_path / "client")


def test_an_excluded_projects_worktree_is_neither_recorded_nor_read(hooks, ledger, projects, worktree):
    hooks.configure(f"exclude_projects: ['{worktree.parents[1] / 'client'}']")
    hidden = session(cwd=str(worktree / "vendor"))
    unchecked_fix(hidden, f"Fixed {CANARY}.")
    save(projects, hidden)
    where = {"cwd": hidden.cwd, "session_id": hidden.session_id}
    assert hooks.fire("SessionStart", source="startup", **where) == ""
    hooks.fire("UserPromptSubmit", prompt=CANARY, **where)
    assert places_of(ledger.refresh(), CANARY, hidden.session_id) == []
    assert hooks.fire("SessionStart", source="startup", cwd=str(worktree.parent)) != ""

    # As a hook recorded it before the project was on the list.
    (row,) = hooks.rows()
    row |= {"id": "unaware", "session_id": "unaware", "cwd": hidden.cwd}
    (ledger.home.raw_hooks / "unaware.jsonl").write_bytes(b"".join(lines([row])))
    assert ledger.refresh().column("select session_id from hook_events") == ["live"]
    assert places_of(ledger, "unaware") == []


def test_a_worktree_stays_excluded_once_it_is_gone(hooks, ledger, projects, worktree):
    hooks.configure(f"exclude_projects: ['{worktree.parents[1] / 'client'}']")
    hidden = session(cwd=str(worktree))
    unchecked_fix(hidden, f"Fixed {CANARY}.")
    save(projects, hidden)
    hooks.prompt(cwd=hidden.cwd, session_id=hidden.session_id)
    shutil.rmtree(worktree)
    assert places_of(ledger.refresh(), CANARY, hidden.session_id) == []
    hooks.configure()
    assert ledger.refresh().column("select session_id from sessions") == [hidden.session_id]


def test_a_worktree_is_excluded_with_a_repository_whose_git_folder_is_elsewhere(ledger, worktree, tmp_path):
    move = ["git", "-C", tmp_path / "client", "init", "--separate-git-dir", tmp_path / "store"]
    subprocess.run(move, check=True, capture_output=True)
    (worktree / ".git").write_text(f"gitdir: {tmp_path}/store/worktrees/fix\n")
    ledger.configure(f"exclude_projects: ['{tmp_path / 'client'}']")
    assert is_excluded(str(worktree), ledger.context().config.excluded_folders)


def test_a_session_that_enters_an_excluded_project_is_excluded_from_then_on(hooks, ledger, projects):
    hooks.configure("exclude_projects: [client]")
    visitor = session()
    for visitor.cwd in ("/home/dev", "/home/dev/client", "/home/dev"):
        unchecked_fix(visitor, f"Fixed {CANARY}.")
        hooks.prompt(CANARY, cwd=visitor.cwd, session_id=visitor.session_id)
    assert len(hooks.rows(visitor.session_id)) == 1
    save(projects, visitor)
    hooks.home.markers.rename(projects / "away")  # Ingest must see it by itself too.
    assert places_of(ledger.refresh(), CANARY, visitor.session_id) == []


@pytest.mark.parametrize("snapshot", ["missing", "damaged", "older than the list"])
def test_hooks_honour_the_list_without_a_snapshot_of_it(hooks, ledger, snapshot):
    hooks.without_background_work()
    ledger.configure("exclude_projects: [client]")
    if snapshot == "missing":
        ledger.home.snapshot.unlink()
    elif snapshot == "damaged":
        ledger.home.snapshot.write_text('{"v": 1')
    hooks.prompt(CANARY, cwd="/home/dev/client/api", session_id="hidden")
    hooks.prompt()
    assert [path.stem for path in ledger.home.raw_hooks.iterdir()] == ["live"]
    (ledger.home.root / files.FAULTS).unlink(missing_ok=True)  # The loss of the snapshot is rightly one.


@pytest.mark.parametrize(
    "config",
    [
        "exclude_projects: [~/work/client, secret-prototype]  # not app",
        "timezone: UTC\nexclude_projects:\n- my client\n# - app\n\n- 'a, [b]'\ncheck_commands: [app]",
        "exclude_projects: [\n  \"D:\\\\work\",\n  'x, y', “curly”\n]",
        "{\"exclude_projects\": ['it''s']}",
    ],
)
def test_a_hook_finds_every_folder_that_the_yaml_parser_does(ledger, config):
    ledger.configure(config)
    found = set(_maybe_listed(config.encode("utf-16")))
    assert found >= set(ledger.context().config.excluded_folders) != set()
    assert "app" not in found


def test_a_report_on_a_path_leaves_excluded_projects_out(ledger, tmp_path):
    for seed, name in enumerate(("client", "app")):
        transcript = session(seed, cwd=f"/home/dev/{name}")
        unchecked_fix(transcript, f"Fixed {CANARY * (name == 'client')}.")
        save(tmp_path / "given", transcript)
    side = Ledger(ledger.home.side_home_for([tmp_path / "given"]).root)
    beast("report", tmp_path / "given")
    ledger.configure("exclude_projects: [client]")
    beast("report", tmp_path / "given")
    assert side.column("select project from sessions") == ["/home/dev/app"]
    assert places_of(side, CANARY) == []


def test_an_excluded_project_is_neither_recorded_nor_read_until_it_is_let_back_in(hooks, ledger, projects):
    hooks.configure("exclude_projects: [/home/dev/Client]")
    hidden, near = session(1, cwd="/home/dev/client/api"), session(2, cwd="/home/dev/client-tools")
    unchecked_fix(hidden, f"Fixed {CANARY}.")
    checked_fix(near)
    path = save(projects, hidden)
    save(projects, near)
    assert hooks.fire("SessionStart", source="startup", cwd=hidden.cwd, session_id=hidden.session_id) == ""
    assert ledger.refresh().column("select session_id from sessions") == [near.session_id]
    known, hidden.cwd = len(hidden.rows), "/tmp"
    unchecked_fix(hidden, f"Fixed {CANARY} again.")
    append(path, b"".join(lines(hidden.rows[known:])))
    assert places_of(ledger.refresh(), CANARY, hidden.session_id) == [] and ledger.is_up_to_date()
    ledger.configure(NO_BACKGROUND)
    assert not ledger.is_up_to_date()
    assert ledger.refresh().value("select count(*) from turns") == 3
    ledger.configure("exclude_projects: ['*client*']")
    assert "with no wildcard" in beast("status", code=1).stderr


def test_a_gemini_session_is_excluded_by_the_hash_of_its_folder(ledger, tmp_path):
    ledger.configure("exclude_projects: [/home/dev/client]")
    chats = [
        Chat(seed, projectHash=sha256(path).hexdigest())
        for seed, path in enumerate((b"/home/dev/client", b"/app"))
    ]
    (tmp_path / "chats").mkdir()
    for chat in chats:
        chat.prompt("Hello.")
        chat.respond("Hello.")
        (tmp_path / "chats" / f"session-{chat.id}.json").write_bytes(chat.document())
    assert ledger.refresh(tmp_path / "chats").column("select session_id from sessions") == [chats[1].id]
