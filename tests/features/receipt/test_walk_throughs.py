"""The manual's walk-throughs, and the README's receipt, in a real repository with a history."""

import re
import shlex
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path
from urllib.request import HTTPCookieProcessor, build_opener

import pytest

from beast_ledger.models.demo.history import make_history
from tests.support.commands import BEAST, beast, beast_json
from tests.support.hooks import NO_BACKGROUND
from tests.support.places import DOCS, ROOT
from tests.support.transcripts import save

# What each command of each walk-through prints, among other things.
SHOWN = {
    "Check a branch before merging": ["2 findings", "test_cart.py", "ismissed", "Clean", "stops a push"],
    "Stop the agent doing something again": [
        "test_gate",
        "branch: main",
        "forbid: run git push --force",
        "tell  no-force-push",
        "No lessons",
        "It has not fired",
    ],
    "Find out whether it got worse": ["Worse", "demo-model-2", "| ", "This would start a trial"],
    "Find that session": ["Add a discount", "1 session", "bug.html", "Today"],
}


@pytest.fixture
def history(shop, ledger, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:/usr/bin:/bin")
    monkeypatch.setattr("shutil.which", lambda name, **_: name if name == "beast" else None)
    ledger.configure(NO_BACKGROUND)
    shop.put("CLAUDE.md", "- Never force-push.\n- Write clear code.\n")
    shop.commit()
    shop.git("switch", "-c", "discount")
    shop.ask("Add a discount for members.")
    shop.edit("cart.py", "def tax", "def discount(amount):\n    return amount * 0.9\n\n\ndef tax")
    shop.fails()
    shop.edit("test_cart.py", "def test_tax", "import pytest\n\n\n@pytest.mark.skip\ndef test_tax")
    shop.run("pytest", "1 passed, 1 skipped in 0.01s")
    shop.edit("cart.py", "0.9", "0.85")
    shop.say("Members now get their discount. All tests pass.")
    return shop


def first_page_of_the_app():
    with subprocess.Popen(
        [*BEAST, "ui", "--no-open", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as app:
        try:
            address = next(found[0] for line in app.stdout if (found := re.search(r"http\S+", line)))
            return build_opener(HTTPCookieProcessor).open(address).read().decode()
        finally:
            app.terminate()


@pytest.mark.parametrize("title", SHOWN)
def test_each_command_of_a_walk_through_does_what_it_says(history, projects, title):
    if "worse" in title:
        for transcript in make_history(0, date.today() - timedelta(1)).transcripts:
            save(projects, transcript)
    section = (DOCS / "start.md").read_text(encoding="utf-8").split(f"## {title}\n")[1].split("\n## ")[0]
    lines = "".join(re.findall(r"(?s)```sh\n(.*?)```", section)).splitlines()
    flag_id = beast_json("receipt")["findings"][0]["flag_id"]
    for line, expected in zip(lines, SHOWN[title], strict=True):
        _, *words = (flag_id if word == "ID" else word for word in shlex.split(line, comments=True))
        assert expected in (first_page_of_the_app() if words == ["ui"] else beast(*words).stdout), line


def test_the_readme_shows_a_real_receipt(history):
    shown = beast("receipt").stdout
    assert f"```text\n$ beast receipt\n{shown}```" in (ROOT / "README.md").read_text(encoding="utf-8"), shown
