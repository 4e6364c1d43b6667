"""`beast search`, `sessions` and `compare`, and the agent's own search."""

import asyncio
import shlex
import subprocess
import sys

import pytest

from beast_ledger.integration.mcp_server import make_server
from beast_ledger.reports.browse.wording import resume_command
from tests.support.app import HOSTILE, serving
from tests.support.commands import beast, beast_json
from tests.support.transcripts import append, checked_fix, lines, save, session


def found(*arguments):
    return [(hit["session_id"], hit["kind"]) for hit in beast_json("search", *arguments)]


def test_search_finds_words_of_any_script_in_each_place(history):
    expected = {
        ("invoices", "ROUND"): [("false-claim", "prompt")],
        ("überweisung",): [("false-claim", "reply")],
        ("test_vat",): [("false-claim", "command")],
        ("shop/vat.py",): [("false-claim", "path")],  # Once, though it was both read and edited.
        ("超时",): [("scripts", "prompt")],
        ("タイムアウト\u3000исправлено",): [("scripts", "reply")],
        ("café", "%_"): [("scripts", "reply")],
        ('"rounded twice"',): [("false-claim", "reply")],
        ('"twice rounded"',): [],
        ("invoices", "超时"): [],
        ("test_cents",): [],  # It is only in a result.
        ("') or 1=1 --", "\0\udc80"): [],
        ("vat", "--project", "blog"): [("scripts", "reply")],
        ("vat", "--model", "other"): [("scripts", "reply")],
        ("vat", "--branch", "fix/vat", "--in", "command"): [("false-claim", "command")],
        ("vat", "--days", 7): [],
    }
    assert {words: found(*words) for words in expected} == expected
    assert [kind for _, kind in found("vat", "--session", "false")] == ["prompt", "path", "path", "command"]
    assert found("the", "vat")[0] == ("false-claim", "prompt")


def test_sessions_sort_and_filter_and_say_how_to_resume(history):
    first, *rest = beast_json("sessions")
    assert (first["title"], first["branch"], first["turn_count"]) == ("Round the VAT", "fix/vat", 2)
    assert first["resume_command"] == "cd /home/maria/shop && claude --resume false-claim"
    assert first["flag_count"] == len(beast_json("flags", "--session", "false-claim"))
    assert len(rest) == 14
    tokens = [each["tokens"] for each in beast_json("sessions", "--sort", "tokens", "--reverse")]
    assert tokens == sorted(tokens)
    assert beast_json("sessions", "--flagged", "--project", "blog", "--project", "shop") == [first]
    assert [each["title"] for each in beast_json("sessions", "--title", "登录")] == ["请修复登录超时的问题"]
    assert "15 sessions. Showing 2" in beast("sessions", "--limit", 2).stdout


@pytest.mark.parametrize("name", ["a b; rm x", "$(id)", "--dangerously-skip-permissions", "it's", "a\nb"])
def test_a_resume_command_runs_nothing_that_a_transcript_chose(name):
    command = resume_command("opencode", name, name)
    assert command is None or shlex.split(command) == ["cd", name, "&&", "opencode", "--session", name]
    assert (command is None) == (name[0] not in "a$" or "\n" in name)


def test_a_title_is_the_users_then_the_clients_then_the_first_real_prompt(ledger, projects):
    made = {
        name: session(number, session_id=name) for number, name in enumerate(("named", "summed", "plain"))
    }
    made["plain"].prompt("<command-name>/clear</command-name>\n<command-args></command-args>")
    for each in made.values():
        checked_fix(each)
    named = [{"type": "custom-title", "customTitle": title, "sessionId": "named"} for title in "ABA"]
    made["named"].rows.insert(0, named[0])
    for name, leaf in (("summed", made["summed"].rows[-1]["uuid"]), ("plain", "a row of another session")):
        made[name].rows.insert(0, {"type": "summary", "summary": "Rounding", "leafUuid": leaf})
    path, *_ = (save(projects, each) for each in made.values())
    titles = "select session_id, title from sessions"
    expected = {"named": "A", "summed": "Rounding", "plain": "Fix the rounding."}
    assert dict(ledger.refresh().rows(titles)) == expected
    more = session(7, made["named"].clock, session_id="named")
    checked_fix(more)
    later = {"type": "ai-title", "aiTitle": "Ours", "sessionId": "named"}
    append(path, b"".join(lines([named[1], *more.rows, named[2], later])))
    assert dict(ledger.refresh().rows(titles)) == expected


def test_compare_tells_only_what_the_intervals_show_and_warns_of_different_work(history):
    made = beast_json("compare", "hasty", "careful")
    verdicts = {each["measure"]: each["verdict"] for each in made["measures"]}
    assert (made["by"], made["warnings"]) == ("model", [])
    assert (verdicts["unchecked"], verdicts["correction"]) == ("first_higher", "cant_tell")
    apart = beast("compare", "hasty-1", "demo-model").stdout
    assert "Can’t tell them apart" in apart
    assert "different projects" in apart and "different times" in apart
    periods = beast_json("compare", "2026-03-02..2026-03-07", "2026-03")
    assert [side["sessions"] for side in periods["sides"]] == [6, 15]
    assert "The periods overlap." in periods["warnings"]
    assert "by nature" in beast_json("compare", "shop", "blog")["warnings"][0]


def test_the_rates_are_those_of_the_report(history):
    report = beast_json("report", "--project", "app")
    ours = {each["measure"]: each["first"] for each in beast_json("compare", "app", "shop")["measures"]}
    assert ours["unchecked"] == report["handbacks"]["overall"]["unverified"]
    assert ours["verification_by_evidence"] == report["overall"]["leaks"]["verification_by_evidence"]


def test_mistakes_name_their_remedy(history):
    for words, code, remedy in [
        (["search", " "], 2, "one or more words"),
        (["search", *map(str, range(30))], 1, "at most 20 words"),
        (["search", "a", "--session", "nope"], 1, "The nearest are"),
        (["sessions", "--agent", "cursor"], 1, "Choose from: claude-code"),
        (["compare", "hasty"], 2, "two things"),
        (["compare", "hasty", "hasty-1"], 1, "two different models"),
        (["compare", "--by", "agent"], 1, "only one agent"),
        (["compare", "2026-13", "2026-03"], 1, "as in 2026-03"),
        (["compare", "2026-03-09..2026-03-01", "2026-03"], 1, "not a period"),
    ]:
        assert remedy in beast(*words, code=code).output


def test_hostile_text_cannot_drive_the_terminal(history):
    for words in (["search", "needle"], ["sessions"], ["compare", HOSTILE, "hasty"], ["share", "../"]):
        said = beast(*words, color=True).stdout
        assert said and "\x1b[2J" not in said and "\u202e" not in said


def test_the_agent_searches_its_own_project_unless_it_asks_for_all(history, projects, tmp_path, monkeypatch):
    shop = tmp_path / "shop"
    for folder in ("web", "vendored"):
        (shop / folder).mkdir(parents=True)
    for repository in (shop, shop / "vendored"):
        subprocess.run(["git", "init", "-q"], cwd=repository, check=True)
    for number, folder in enumerate((shop, shop / "web", shop / "vendored", tmp_path / "shopping")):
        made = session(50 + number, cwd=str(folder), session_id=folder.name)
        made.prompt("Why is the VAT wrong?")
        made.respond("It was rounded twice.\x1b[2J")
        save(projects, made)
    monkeypatch.chdir(shop / "web")

    def ask(**arguments):
        return asyncio.run(
            make_server(history.home).call_tool("search_history", arguments)
        ).structured_content

    here = ask(query="vat")["hits"]
    assert {hit["session_id"]: hit["turn_reply"] for hit in here} == dict.fromkeys(
        ("shop", "web"), "It was rounded twice."
    )
    assert ask(query="vat", all_projects=True)["sessions_matched"] == 6
    assert "one or more words" in ask(query="")["error"]


def test_a_project_that_is_excluded_later_is_neither_searched_nor_shared(history):
    history.configure("exclude_projects: [shop]")
    asked = make_server(history.home).call_tool("search_history", {"query": "vat", "all_projects": True})
    assert [hit["session_id"] for hit in asyncio.run(asked).structured_content["hits"]] == ["scripts"]
    assert found("vat") == [("scripts", "reply")]
    assert "is excluded" in beast("share", "false", code=1).output
    with serving(history) as app:
        assert "false-claim" not in app.page("/search", q="vat")


def test_a_search_takes_in_new_turns_unless_told_not_to(history, projects):
    made = session(60, session_id="new")
    made.prompt("Where is the zebra?")
    save(projects, made)
    assert found("zebra", "--no-refresh") == []
    assert found("zebra") == [("new", "prompt")]


def test_looking_loads_no_heavy_library(history):
    code = """import sys
from beast_ledger.cli.app import beast
for words in ("search vat", "sessions", "compare"):
    beast(words.split(), standalone_mode=False)
heavy = {"anthropic", "dagster", "great_expectations", "jinja2", "numpy", "pandas", "starlette"}
sys.exit(str(heavy & sys.modules.keys()) if heavy & sys.modules.keys() else 0)"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
