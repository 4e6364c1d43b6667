"""The pre-push check, under real git."""

import os
import subprocess
import sys

import pytest
import yaml

from beast_ledger import git_hook
from tests.support.commands import BEAST, beast
from tests.support.places import ROOT

pytestmark = pytest.mark.skipif(os.name != "posix", reason="writes POSIX hooks")
THEIRS = {
    "shell": (".git/hooks/pre-push", '#!/bin/sh\necho "$1" $(cat) > ../heard\n'),
    "python": (
        ".git/hooks/pre-push",
        f"#!{sys.executable}\nimport sys\nprint(sys.argv[1], input(), file=open('../heard', 'w'))\n",
    ),
    "hooks path": ("hooks/pre-push", '#!/usr/bin/env bash\nset -eu\necho "$1" $(cat) > ../heard\n'),
    "husky": (".husky/pre-push", 'echo "$1" $(cat) > ../heard\n'),
}


def push(shop, *refs):
    return shop.git("push", "origin", *refs, check=False)


@pytest.fixture
def unchecked(shop):
    shop.with_remote()
    shop.git("switch", "-c", "discount")
    shop.ask()
    shop.work()
    shop.say()
    shop.commit()
    shop.ledger.configure("background: {enabled: false}")
    shop.ledger.refresh()
    return shop


def test_a_finding_stops_the_push_of_its_own_branch_alone(unchecked):
    beast("install", "--git-hook")
    unchecked.git("switch", "-c", "other", "main")
    assert push(unchecked, "other").returncode == 0
    stopped = push(unchecked, "discount")
    assert stopped.returncode == 1 and "Unchecked code" in stopped.stderr
    unchecked.ledger.home.ledger.write_bytes(b"ruined")
    broken = push(unchecked, "discount")
    assert broken.returncode == 0 and "so it goes through" in broken.stderr
    assert "Removed the receipt" in beast("uninstall").stdout
    assert not (unchecked.top / ".git/hooks/pre-push").exists()
    assert "beast" not in (unchecked.top / ".git/config").read_text()


def test_an_edit_that_is_not_being_pushed_does_not_stop_the_push(unchecked):
    unchecked.ask("Test it, and go on.")
    unchecked.passes()
    unchecked.edit("cart.py", "0.2", "0.3")
    unchecked.say()
    refs = f"refs/heads/discount {unchecked.git('rev-parse', 'HEAD')} refs/heads/discount 0\n"
    assert not beast("receipt", "--pre-push", input=refs).stderr
    beast("receipt", "--check", code=3)


@pytest.mark.parametrize("kind", THEIRS)
def test_their_hook_still_hears_the_refs_even_if_we_are_gone(shop, kind):
    shop.with_remote()
    name, text = THEIRS[kind]
    shop.put(name, text)
    (shop.top / name).chmod(0o644 if kind == "husky" else 0o755)
    if kind == "husky":
        (shop.top / ".husky/_").mkdir()
        shop.put(".husky/_/pre-push", '#!/bin/sh\nsh -e .husky/pre-push "$@"\n')
        (shop.top / ".husky/_/pre-push").chmod(0o755)
    if kind in ("husky", "hooks path"):
        shop.git("config", "core.hooksPath", ".husky/_" if kind == "husky" else "hooks")
    for _ in range(2):
        git_hook.install(shop.ledger.home, *git_hook.hook_of(str(shop.top)))
    assert str(shop.top.parent) not in (shop.top / name).read_text()
    shop.git("config", "beast.prePush", "/gone/python -m beast_ledger")
    pushed = push(shop, "main:copy")
    assert (pushed.returncode, pushed.stderr.count("so it goes through")) == (0, 1)
    assert (shop.top.parent / "heard").read_text().startswith("origin refs/heads/main ")
    git_hook.uninstall(shop.ledger.home, is_dry_run=False)
    assert (shop.top / name).read_text() == text


def test_the_definition_for_pre_commit(unchecked):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    given = {
        "PRE_COMMIT_LOCAL_BRANCH": "refs/heads/discount",
        "PRE_COMMIT_TO_REF": unchecked.git("rev-parse", "HEAD"),
    }
    paths = (f"{os.path.dirname(BEAST[0])}:{os.defpath}", os.defpath)
    runs = (
        subprocess.run(
            hook["entry"], shell=True, env=os.environ | given | {"PATH": path}, capture_output=True
        )
        for path in paths
    )
    assert [run.returncode for run in runs] == [1, 0]
