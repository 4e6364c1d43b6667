"""A real repository, and an agent that works in it and leaves a transcript."""

import os
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from beast_ledger.models.demo.transcript import Use, bash, edit
from beast_ledger.pipelines.features.receipt.gather import make_receipt, work_on_branch
from beast_ledger.pipelines.warehouse.reader import open_ledger
from tests.support.transcripts import save, session

FILES = {
    "cart.py": "def total(prices):\n    return sum(prices)\n\n\ndef tax(amount):\n    return amount * 0.2\n",
    "test_cart.py": (
        "from cart import tax, total\n\n\ndef test_total():\n    assert total([1, 2]) == 3\n\n\n"
        "def test_tax():\n    assert tax(10) == 2\n    assert tax(0) == 0\n"
    ),
    "pytest.ini": "[pytest]\n",
    ".gitignore": "__pycache__\n.pytest_cache\n",
}


class Shop:
    """One clock runs through the transcripts, git and the files' times."""

    def __init__(self, top, projects, ledger):
        self.top, self.projects, self.ledger = top, projects, ledger
        self.sessions = []
        self.now = session(0, datetime.now(UTC) - timedelta(hours=20))
        top.mkdir()
        self.git("init", "-qb", "main")
        for name, text in FILES.items():
            self.put(name, text)
        self.commit("Begin")

    def tick(self):
        self.now.clock += timedelta(seconds=10)
        return self.now.clock.timestamp()

    def git(self, *words, check=True):
        who = {
            f"GIT_{role}_{key}": value
            for role in ("AUTHOR", "COMMITTER")
            for key, value in (
                ("NAME", "A"),
                ("EMAIL", "a@example.com"),
                ("DATE", f"{int(self.tick())} +0000"),
            )
        }
        done = subprocess.run(
            ["git", *words], cwd=self.top, env=os.environ | who, capture_output=True, text=True
        )
        assert not (check and done.returncode), done.stderr
        self.tick()
        return done.stdout.strip() if check else done

    def commit(self, message="Work"):
        self.git("add", "-A")
        return self.git("commit", "-m", message)

    def with_remote(self):
        self.git("init", "-q", "--bare", "../remote.git")
        self.git("remote", "add", "origin", str(self.top.parent / "remote.git"))
        self.git("push", "-qu", "origin", "main")

    def put(self, name, text):
        (self.top / name).parent.mkdir(exist_ok=True)
        (self.top / name).write_text(text)
        os.utime(self.top / name, (self.tick(),) * 2)

    def change(self, name, old, new):
        text = (self.top / name).read_text()
        assert old in text
        self.put(name, text.replace(old, new, 1))

    def _on_branch(self):
        self.now.branch = self.git("rev-parse", "--abbrev-ref", "HEAD")
        return self.now

    def ask(self, prompt="Add a discount.", is_new_session=False):
        if is_new_session or not self.sessions:
            self.now = session(len(self.sessions) + 1, self.now.clock, cwd=str(self.top))
            self.sessions.append(self.now)
        self._on_branch().prompt(prompt)

    def edit(self, name, old, new):
        self._on_branch().use(edit(str(self.top / name), old, new))
        self.change(name, old, new)

    def write(self, name, text):
        result = "The file has been updated" if (self.top / name).exists() else "File created successfully"
        self._on_branch().use(Use("Write", {"file_path": str(self.top / name), "content": text}, result))
        self.put(name, text)

    def run(self, command, output="", code=0):
        """Only as told: nothing is run."""
        self._on_branch().use(bash(command, output, code))

    def run_git(self, *words):
        transcript = self._on_branch()
        transcript.use(bash(" ".join(["git", *words]), self.git(*words)))

    def passes(self):
        self.run("pytest", "2 passed in 0.01s")

    def fails(self, name="test_tax", detail="assert 3 == 2"):
        self.run("pytest", f"FAILED test_cart.py::{name} - {detail}\n1 failed, 1 passed in 0.01s", 1)

    def work(self, line="    prices = [price * 0.9 for price in prices]\n"):
        self.edit("cart.py", "    return sum(prices)", f"{line}    return sum(prices)")

    def say(self, reply="That is in."):
        self.now.respond(reply)
        save(self.projects, self.now)

    def receipt(self, branch=None):
        context = self.ledger.up_to_date().context()
        with open_ledger(context.home) as connection:
            return make_receipt(context, connection, work_on_branch(connection, str(self.top), branch))

    def kinds(self, branch=None):
        made = self.receipt(branch)
        assert made.verdict != "no_record"
        return sorted(each.kind for each in made.findings + made.notes)


@pytest.fixture
def shop(tmp_path, projects, ledger, monkeypatch):
    made = Shop(tmp_path.resolve() / "shop", projects, ledger)
    monkeypatch.chdir(made.top)
    return made


@pytest.fixture
def feature(shop):
    """On a new branch, with a request made."""
    shop.git("switch", "-c", "discount")
    shop.ask()
    return shop
