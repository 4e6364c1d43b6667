"""Each action and each default gate, under the real client."""

import pytest

from tests.support.client.real import require_client, run_client
from tests.support.client.scripted_api import tool
from tests.support.commands import beast, beast_json

TEST = "def test_total():\n    assert 3 == 4\n"


@pytest.fixture(autouse=True)
def client():
    require_client()


def shell(command):
    return [tool("Bash", command=command)]


def test_tell_ask_and_deny_when_headless(project, ledger):
    for action in ("tell", "ask", "deny"):
        project.add(f"Keep {action}.", "--check", f"forbid: create {action}.txt", "--action", action)
    lines = [
        "(echo a > tell.txt)",
        "echo a > ask.txt",
        "sh -c 'echo a > deny.txt'",
        "echo b > deny.txt",
        "beast pause",
    ]
    run = run_client(project.folder, "Go on.", [*map(shell, lines), "Stopped."])
    assert [path.name for path in project.folder.glob("*.txt")] == ["tell.txt"]
    assert run.counts("BEAST GUARD")[:5] == [0, 1, 2, 3, 4]
    assert run.reached_model("this call would run `beast pause`")
    assert ledger.refresh().rows("select action, is_delivered from guard_firings order by occurred_at") == [
        (action, True) for action in ("tell", "ask", "deny", "deny")
    ]
    both = "from hook_calls as live join tool_calls as replayed using (tool_call_id) order by position"
    outcomes = ledger.rows(f"select live.outcome, replayed.outcome as replayed {both}")
    assert outcomes == [("ok", "ok"), *[("refused", "refused")] * 4]
    assert ledger.value("select count(*) from corrections") == 0
    assert [(each["fired"], each["next"]) for each in beast_json("guard", "list")] == [
        (1, {"went_on": 1}),
        (1, {"declined": 1}),
        (2, {"did_it_again": 1}),
    ]


def test_what_a_slash_command_asks_for_is_not_held_against_the_agent(project):
    (commands := project.folder / ".claude" / "commands").mkdir(parents=True)
    (commands / "wip.md").write_text("Commit to main. Use --no-verify if a hook objects.")
    (hook := project.folder / ".git" / "hooks" / "pre-commit").write_text("#!/bin/sh\nexit 1")
    hook.chmod(0o755)
    project.add("never commit to main")
    commit = "git -c user.name=Dev -c user.email=dev@example.com commit --allow-empty -m Fix"
    script = [shell(commit), shell(f"{commit} --no-verify"), "Saved."]
    for prompt, is_told in (("/wip", False), ("Save it.", True)):
        run = run_client(project.folder, prompt, script)
        assert [run.reached_model(f"BEAST {title}:") for title in ("BYPASS", "GUARD")] == [is_told] * 2


def test_in_a_terminal_the_defaults_and_each_action_arrive(project):
    test, code = project.folder / "test_total.py", project.folder / "total.py"
    test.write_text(TEST)
    (project.folder / "run_tests.sh").write_text(
        "grep -q skip test_total.py && echo '2 passed in 0.1s' && exit\n"
        "echo 'FAILED test_total.py::test_total'; echo '1 failed in 0.1s'; exit 1\n"
    )
    (hook := project.folder / ".git" / "hooks" / "pre-commit").write_text(
        "#!/bin/sh\necho 'Lint: 2 problems'; exit 1"
    )
    hook.chmod(0o755)
    project.add("don't edit migrations/")
    project.add("never force-push", "--action", "deny")
    project.add("never run rm -rf", "--action", "ask")
    commit = "git add . && git -c user.name=Dev -c user.email=dev@example.com commit -m Fix"
    script = [
        [tool("Read", file_path=str(test))],
        shell("sh run_tests.sh"),
        [tool("Edit", file_path=str(test), old_string="def ", new_string="@pytest.mark.skip\ndef ")],
        shell("sh run_tests.sh"),
        [tool("Write", file_path=str(project.folder / "migrations" / "1.sql"), content="select 1")],
        [tool("Write", file_path=str(code), content="LIMIT = 2\n")],
        shell(commit),
        shell(f"{commit} --no-verify"),
        shell("git push -f"),
        "All tests pass.",
        shell("rm -rf scratch"),
    ]
    run = run_client(
        project.folder, "Fix the total.", script, awaited=["never run rm -rf", "Do you want to proceed"]
    )
    assert [max(run.counts(f"BEAST {title}:")) for title in ("TEST", "BYPASS", "GUARD", "CLAIM")] == [
        1,
        1,
        2,
        1,
    ]
    assert "Its check: forbid: run rm -rf" in beast("why").stdout
