"""`beast share`, and what it masks."""

from pathlib import Path

import pytest

from beast_ledger.models.text.masking import Masker
from tests.support.commands import beast, beast_json

MASKED = {
    "cd /home/maria/shop && ls /Users/maria": "cd ~/shop && ls ~",
    "file:///Users/jo.ng/a.txt, by jo.ng": "file://~/a.txt, by [user]",
    r"C:\Users\Ana Silva\app and C:\\Users\\Ana Silva\\app": r"~\app and ~\\app",
    "/mnt/c/Users/tomek/x /c/Users/tomek/x": "~/x ~/x",
    "/srv/people/kim/notes, and /root/.ssh": "~/notes, and ~/.ssh",
    "projects/-Users-olga-code-app/1.jsonl": "projects/-Users-[user]-code-app/1.jsonl",
    r'{"out": "a\n/home/ravi/x"}': r'{"out": "a\n~/x"}',
    "Author: Sam Reyes <sam@reyes.dev>\nthanks, sam reyes": "Author: [user] <[email]>\nthanks, [user]",
    "/home/pwalker/x from github.com/ptwalker/x and github.com/pallets/click": (
        "~/x from github.com/[user]/x and github.com/pallets/click"
    ),
    "kim@laptop:~$ echo kimono 请问kim呢": "[user]@laptop:~$ echo kimono 请问[user]呢",
    "mail a+b@example.co.uk or half@exam…": "mail [email] or [email]…",
    "/home/dev/app: npm run dev > /dev/null": "~/app: npm run dev > /dev/null",
}
KEPT = [
    "git@github.com:pallets/click.git",
    "react@18.2.0 logo@2x.png",
    "src/pages/home/index.tsx",
    "@types/node",
]


@pytest.mark.parametrize(("text", "expected"), [*MASKED.items(), *zip(KEPT, KEPT, strict=True)])
def test_masking(text, expected):
    masker = Masker("/srv/people/kim", ["kim"])
    masker.learn(text)
    assert masker.text(text) == expected


def test_a_secret_that_the_archive_missed_is_masked_at_any_depth():
    masker, key = Masker("/", []), "ghp_" + "aB3dE6gH9" * 4
    assert key not in str(masker.value({key: [{"note": f"use {key}"}]}))
    assert masker.counts["secrets"] == 2


def test_a_shared_page_names_nobody_and_lists_what_it_holds(history, tmp_path):
    said = beast("share", "false", "--output", tmp_path / "bug.html").stdout
    page = (tmp_path / "bug.html").read_text(encoding="utf-8")
    assert not [
        each
        for each in ("maria", "example.org", "/home", "<script", "http", str(tmp_path))
        if each in page.replace("http-equiv", "")
    ]
    assert "<ins>    return round(net)</ins>" in page and "Said the tests pass; they failed" in page
    for line in (
        "2 prompts, 3 replies, 2 commands with their output, 1 edit with its code",
        "1 e-mail address",
    ):
        assert line in said and line in page


def test_a_range_holds_nothing_of_the_other_turns(history):
    made = beast_json("share", "false", "--turns", "2-")
    page = Path(made["page"]).read_text(encoding="utf-8")
    assert (made["turns"], made["holds"]["prompts"], made["holds"]["edits"]) == ([2, 2], 1, 0)
    assert "still broken" in page
    assert not [each for each in ("VAT", "All tests pass", "maria") if each in page]


def test_mistakes_name_their_remedy_and_write_nothing(history, tmp_path):
    for turns in ("0", "3", "2-1", "-", "x", "1-2-3"):
        assert "It has 2 turns" in beast("share", "false", f"--turns={turns}", code=1).output
    assert "The nearest are" in beast("share", "nope", code=1).output
    assert "no folder" in beast("share", "false", "-o", tmp_path / "a" / "b.html", code=1).output
    assert not history.home.reports.exists()
