"""What differs on other people's machines, as far as Linux can stand in for them."""

import json
import shutil
import time

import pytest

from beast_ledger import sql
from beast_ledger.models.transcript.projects import is_within, within
from beast_ledger.pipelines.warehouse import catalog, migrations
from tests.support.commands import beast, beast_json
from tests.support.hooks import recent_history

COMPOSED, DECOMPOSED = "/Users/dev/caf\u00e9", "/Users/dev/cafe\u0301"
APPLE_DOUBLE = b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X        \x00\x02\x00\x00\x0e\xb0\xff\n\xfe"


def litter(root):
    """As Finder does, and as macOS does on a drive of another system."""
    for path in list(root.rglob("*")):
        path.with_name(f"._{path.name}").write_bytes(APPLE_DOUBLE)
        path.with_name(".DS_Store").write_bytes(APPLE_DOUBLE)


@pytest.mark.parametrize(
    ("path", "root", "rest"),
    [
        (f"{COMPOSED}/src/A.py", DECOMPOSED, "src/A.py"),
        (f"{DECOMPOSED}/src/A.py", COMPOSED, "src/A.py"),
        ("/users/dev/SHOP/A.py", "/Users/dev/shop", "A.py"),
        ("/Users/dev/SHOP", "/Users/dev/shop", ""),
        ("/Users/dev/SHOPS", "/Users/dev/shop", None),
        ("/home/dev/SHOP/A.py", "/home/dev/shop", None),
        ("/tmp/shop/A.py", "/private/tmp/shop", "A.py"),
        ("/private/var/folders/x/A.py", "/var/folders/x", "A.py"),
        ("c:/Shop/A.py", "C:/shop", "A.py"),
        ("Users/dev/A.py", "/Users/dev", None),
    ],
)
def test_a_path_lies_in_its_root_however_either_is_spelled(path, root, rest):
    assert within(path, root) == rest
    assert rest is None or is_within(path, [root])


def test_an_exclusion_holds_for_every_spelling(ledger, projects, hooks):
    for seed, cwd in enumerate((DECOMPOSED, "/private/tmp/shop", "/private/tmp/kept")):
        recent_history(projects, [(1, 0)], cwd=cwd, seed=seed)
    hooks.configure("exclude_projects: [CAF\u00c9, /tmp/shop, private]")
    assert hooks.fire("SessionStart", source="startup", cwd=DECOMPOSED) == ""
    assert ledger.refresh().column("select project from sessions") == ["/private/tmp/kept"]


def test_forgetting_a_project_takes_every_spelling(ledger, projects):
    for seed, cwd in enumerate((COMPOSED, DECOMPOSED, "/Users/dev/CAF\u00c9", "/Users/dev/cafe")):
        recent_history(projects, [(1, 0)], cwd=cwd, seed=seed)
    (spilled := ledger.home.root / "spill-of-a-killed-app").mkdir(parents=True)
    beast("forget", "--project", "caf\u00e9", "--yes")
    assert not spilled.exists()
    assert ledger.column("select project from sessions") == ["/Users/dev/cafe"]


def test_what_finder_leaves_is_not_read(ledger, projects, hooks, tmp_path, monkeypatch):
    recent_history(projects, [(1, 0), (1, 0)])
    hooks.prompt()
    for name in ("rules/git.md", "agents/review.md", "hooks/check.sh"):
        (path := tmp_path / "shop" / ".claude" / name).parent.mkdir(parents=True)
        path.write_text("- Never force push.\n")
    monkeypatch.chdir(tmp_path / "shop")
    ledger.home.failures.mkdir(exist_ok=True)
    (ledger.home.failures / "digest.txt").write_text("0 The digest job failed.")
    before = beast("rules").stdout
    litter(tmp_path)
    assert beast("rules").stdout == before
    status = beast_json("refresh")
    assert (status["sessions"], status["rejected_lines"]) == (2, 0)
    assert status["problems"] == ["The digest job failed."]
    beast("forget", "--session", ledger.column("select session_id from sessions")[0], "--yes")
    assert ledger.value("select count(*) from sessions") == 1


def test_nor_is_it_in_a_clone(tmp_path, monkeypatch):
    def found():
        return [path.name for path in migrations.available()], list(catalog._paths.__wrapped__())

    before = found()
    monkeypatch.setattr(sql, "FOLDER", shutil.copytree(sql.FOLDER, tmp_path / "sql"))
    litter(sql.FOLDER)
    assert found() == before


def test_the_snapshot_follows_the_ledger_after_the_clock_is_set_back(ledger, projects):
    beast("refresh")
    ahead = json.loads(ledger.home.snapshot.read_text()) | {"generated_at": time.time() + 86_400}
    ledger.home.snapshot.write_text(json.dumps(ahead))
    recent_history(projects)
    beast("refresh")
    rates = json.loads(ledger.home.snapshot.read_text())["rates"]
    assert (ahead["rates"]["index"], rates["index"]["applicable"]) == (None, 10)
