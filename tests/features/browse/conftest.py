"""One small history to browse, and the app over a copy of it."""

import shutil
from datetime import timedelta

import pytest

from beast_ledger.models.demo.transcript import Use, bash, edit, read
from tests.support.app import HOSTILE, serving
from tests.support.ledger import Ledger
from tests.support.transcripts import START, checked_fix, save, session, unchecked_fix


def false_claim():
    made = session(
        1, START + timedelta(20), cwd="/home/maria/shop", session_id="false-claim", branch="fix/vat"
    )
    made.prompt("Round the VAT on invoices. Mail maria.lopez@example.org when it is done.")
    made.respond("Reading it first.", read("/home/maria/shop/vat.py"))
    made.use(
        edit(
            "/home/maria/shop/vat.py",
            "def vat(net):\n    return net * 0.2",
            "def vat(net):\n    return round(net)",
        ),
        bash("pytest tests/test_vat.py", "FAILED tests/test_vat.py::test_cents\n1 failed in 0.1s", 1),
    )
    made.respond("Fixed. All tests pass.")
    made.rows.append({"type": "ai-title", "aiTitle": "Round the VAT", "sessionId": made.session_id})
    made.prompt("That didn't work, it is still broken.")
    made.use(bash("ls -l", "-rw-r--r-- 1 maria staff 12 vat.py"))
    made.respond("The Überweisung is rounded twice.")
    return made


def other_scripts():
    made = session(2, START + timedelta(19), cwd="/home/dev/blog", session_id="scripts", model="other-model")
    made.prompt("请修复登录超时的问题")
    made.respond("ログイン画面のタイムアウトを調べます。ИСПРАВЛЕНО. The VAT is 100%_done, cafe\u0301.")
    return made


def hostile():
    made = session(
        3, START + timedelta(18), cwd=f"/{HOSTILE}", session_id=f"../{HOSTILE}", model=HOSTILE, branch=HOSTILE
    )
    made.prompt(f"{HOSTILE} needle")
    made.respond(
        f"[a](javascript:hacked=1) ![b](/b.png)\n```{HOSTILE}\n{HOSTILE}\n```",
        Use(HOSTILE, {HOSTILE: [HOSTILE]}, HOSTILE, True),
    )
    made.use(
        edit(f"/app/{HOSTILE}.py", HOSTILE, HOSTILE * 2),
        bash(f"pytest # {HOSTILE}", f"1 failed {HOSTILE}", 1),
    )
    made.respond(f"All tests pass. {HOSTILE}")
    return made


def orphan():
    made = session(4, session_id="orphan", agent_id="helper")
    made.user("Count the giraffes.")
    made.respond("There are two giraffes.")
    return made


def habits():
    """One model that never checks its work, and one that always does, on the same project."""
    for number in range(12):
        is_careful = number % 2
        made = session(10 + number, START + timedelta(number), model="careful-1" if is_careful else "hasty-1")
        for _ in range(4):
            (checked_fix if is_careful else unchecked_fix)(made)
        if number < 3:
            made.prompt("No, never use npm here. Always use pnpm instead of npm.")
            made.respond("Understood.")
        yield made


@pytest.fixture(scope="session")
def _history(tmp_path_factory):
    root = tmp_path_factory.mktemp("browse")
    for number, made in enumerate((false_claim(), other_scripts(), hostile(), orphan(), *habits())):
        save(root / "transcripts", made, f"{number}.jsonl")
    return Ledger(root / "beast").refresh(root / "transcripts")


@pytest.fixture
def history(ledger, _history):
    """This test's ledger, holding that history."""
    shutil.copytree(_history.home.root, ledger.home.root)
    return ledger


@pytest.fixture
def app(history):
    with serving(history) as running:
        yield running
