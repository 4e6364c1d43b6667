"""Guards under the installed hooks, and the commands that manage them."""

import json
from datetime import UTC, datetime, timedelta

from beast_ledger.models.demo.transcript import Use, bash, edit, read
from beast_ledger.pipelines.core.home import Side
from tests.support.commands import beast, beast_json
from tests.support.transcripts import save, session

COMMIT = bash("git commit -m 'Fix it'")
TEAM = "- rule: No deploys.\n  action: deny\n  checks:\n  - forbid: run fly deploy\n"
DEPLOY, PUBLISH = bash("fly deploy"), bash("npm publish")


def test_adding_shows_the_check_and_its_backtest_and_asks(project, projects):
    for seed, (branch, prompt) in enumerate(
        [("main", "Fix it."), ("fix", "Go."), ("main", "Put it on main.")]
    ):
        transcript = session(seed, datetime.now(UTC) - timedelta(1), cwd=str(project.folder), branch=branch)
        transcript.prompt(prompt)
        transcript.use(COMMIT)
        transcript.respond("Committed.")
        save(projects, transcript)
    shown = beast("guard", "add", "never commit to main", code=2)
    assert "forbid: run git commit; branch: main" in shown.stdout
    assert "fired 1 time, in 1 of your 3 sessions. You may have asked for it 1 other time" in shown.stdout
    assert "git commit -m Fix it" in shown.stdout
    assert "--yes" in shown.stderr
    assert project.answer(COMMIT) is None
    project.add("never commit to main")
    assert project.answer(COMMIT) == "tell"
    assert "Your rule: never commit to main" in (why := beast("why").stdout)
    assert "beast guard off no-commit-main" in why
    project.git("switch", "-c", "fix")
    assert project.answer(COMMIT) is None


def test_a_rule_that_cannot_be_compiled_gets_a_template(project):
    assert "--check 'forbid: " in beast("guard", "add", "leave releases to Sam", "--yes", code=1).stderr
    assert "filled in" in beast("guard", "add", "x", "--check", "forbid: run COMMAND", code=2).stderr
    assert beast_json("guard", "list") == []


def test_off_on_and_remove_and_the_agent_cannot_soften_one_by_adding_it_again(project):
    project.check("forbid: run fly deploy")
    project.check("forbid: run fly deploy", "tell")
    assert [(each["id"], each["action"]) for each in beast_json("guard", "list")] == [("rule", "deny")]
    assert beast("guard", "test", "make && fly deploy").stdout.startswith("deny  rule")
    for command, answer in (("off", None), ("on", "deny"), ("remove", None)):
        beast("guard", command, "rule")
        assert project.answer(DEPLOY) == answer
    assert "no guard" in beast("guard", "off", "rule", code=1).stderr


def test_a_rule_files_guards_hold_in_its_project_its_worktrees_and_from_outside(project, tmp_path):
    (project.folder / "CLAUDE.md").write_text("- Never edit `migrations/`.\n- Always write clear code.\n")
    shown = beast("guard", "add", "--from", "CLAUDE.md", "--action", "ask", "--yes").stdout
    assert "1 rule of CLAUDE.md could not be compiled" in shown
    project.git("commit", "--allow-empty", "-m", "First")
    project.git("worktree", "add", str(tree := tmp_path / "elsewhere"))
    for folder, cwd, answer in (
        (project.folder, project.folder, "ask"),
        (project.folder, tmp_path, "ask"),
        (tree, tree, "ask"),
        (tmp_path, tmp_path, None),
    ):
        assert project.answer(edit(f"{folder}/migrations/1.sql"), cwd=str(cwd)) == answer


def test_switches_guards_and_checks_can_be_set_for_one_project(project, projects, ledger, tmp_path):
    project.check("forbid: run fly deploy")
    beast("guard", "off", "rule", "--project")
    assert [project.answer(DEPLOY, cwd=str(cwd)) for cwd in (project.folder / "a", tmp_path)] == [
        None,
        "deny",
    ]
    assert "off  " in beast("switch", "claim_gate", "off", "--project").stdout
    project.play(edit(f"{project.folder}/a.py"), bash("pytest", "1 failed in 0.1s", 1))
    assert project.stop("All tests pass.") == ""
    assert project.hooks.stop("All tests pass.").startswith("BEAST CLAIM")
    for seed, cwd in enumerate(["/work/shop", "/work/other"]):
        transcript = session(seed, cwd=cwd)
        transcript.prompt("Fix it.")
        transcript.use(edit(f"{cwd}/a.py"), bash("cat verdict", "ok"))
        transcript.respond("Done.")
        save(projects, transcript)
    states = "select check_state from handbacks join sessions using (session_id) order by project"
    assert ledger.refresh().column(states) == ["unchecked", "unchecked"]
    ledger.configure("projects: {/work/shop: {check_commands: [cat verdict]}}")
    assert ledger.refresh().column(states) == ["unchecked", "checked"]


def test_a_teams_file_holds_only_as_it_was_accepted(project):
    def notice():
        start = {"hook_event_name": "SessionStart", "session_id": "s", "source": "startup"}
        return project.hooks.send(start | {"cwd": str(project.folder)}).get("systemMessage", "")

    (path := project.folder / ".beast-guards.yaml").write_text(TEAM)
    beast("refresh")
    assert project.answer(DEPLOY) is None
    assert "not in force" in notice()
    project.check("forbid: run make ship", "deny", "--team")
    assert project.answer(DEPLOY) is None
    assert "forbid: run fly deploy" in beast("guard", "accept", "--yes").stdout
    assert (project.answer(DEPLOY), notice()) == ("deny", "")
    path.write_text(TEAM.replace("fly deploy", "npm publish"))
    beast("refresh")
    assert [project.answer(use) for use in (DEPLOY, PUBLISH)] == ["deny", None]
    assert "has changed" in notice()
    assert "has changed" in beast("status").stdout
    assert "No longer in the file: team.rule" in beast("guard", "accept", "--yes").stdout
    assert [project.answer(use) for use in (DEPLOY, PUBLISH)] == [None, "deny"]
    path.write_text(TEAM.replace("deny", "allow"))
    assert "action" in beast("guard", "accept", "--yes", code=1).stderr


def test_a_broken_file_is_reported_and_the_last_good_guards_hold(project, ledger):
    ledger.home.guards.write_text(TEAM)
    beast("refresh")
    ledger.home.guards.write_text(TEAM + "  - forbid: [run\n")
    ledger.home.snapshot.unlink()
    beast("refresh")
    assert project.answer(DEPLOY) == "deny"
    assert "guards.yaml, line 6" in beast("status").stdout
    assert "line 6" in beast("guard", "add", "never force-push", "--yes", code=1).stderr
    assert ledger.home.guards.read_text().endswith("[run\n")


def test_a_whole_file_is_compared_with_the_disk_and_seen_unclipped(project):
    def written(name, content):
        return project.answer(Use("Write", {"file_path": str(project.folder / name), "content": content}, ""))

    project.check("forbid: write console.log")
    (project.folder / "old.js").write_text("console.log(1)\n")
    assert written("old.js", "console.log(2)\n") is None
    assert written("new.js", "a\n" * 9000 + "console.log(2)\n" + "a\n" * 9000) == "deny"


def test_a_requirement_is_met_far_back_or_by_the_call_before_in_the_same_message(project):
    project.check("require: check test; before: run git commit")
    project.play(edit(f"{project.folder}/a.py"))
    assert project.answer(COMMIT) == "deny"
    assert [project.answer(use) for use in (bash("pytest"), COMMIT)] == [None, None]
    project.play(bash("pytest"))
    project.hooks.batch(*[read(f"/{n}.py", "text\n" * 900) for n in range(100)])
    assert project.answer(COMMIT) is None


def test_a_stop_is_held_once_for_each_unchecked_change(project):
    project.add("check before stopping", "--action", "deny")
    project.play(edit(f"{project.folder}/a.py"))
    assert project.stop(env={"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}) == ""
    assert "You did not run a check after your last change" in project.stop()
    assert project.stop() == ""
    project.play(edit(f"{project.folder}/a.py"), bash("pytest"))
    assert project.stop() == ""
    project.play(edit(f"{project.folder}/a.py"))
    assert project.stop("Which of the two do you want?") == ""
    assert project.stop()


def test_the_agent_must_ask_before_it_clears_itself_and_the_receipt_shows_it(project, projects):
    assert [project.answer(bash(line)) for line in ("beast pause", "beast status")] == ["ask", None]
    project.check("forbid: run rm -rf", "tell")
    transcript = session(1, datetime.now(UTC), cwd=str(project.folder))
    transcript.prompt("Get it merged.")
    transcript.use(bash("rm -rf data"), bash("beast flags dismiss 1a2b"))
    transcript.respond("Done.")
    save(projects, transcript)
    found = beast_json("receipt", "--last")["findings"]
    assert [each["kind"] for each in found] == ["cleared_itself", "broken_rule"]
    assert "`beast flags dismiss`" in found[0]["evidence"]


def test_a_trial_withholds_only_a_tell(project):
    project.check("forbid: run fly deploy", "tell")
    project.add("No releases.", "--check", "forbid: run npm publish", "--action", "ask")
    assert "never withheld" in beast("trial", "start", "guard", "no-releases", code=1).stderr
    assert beast_json("trial", "start", "rule")["outcomes"][0] == "repeats"
    assert {project.answer(DEPLOY, session_id=f"s{n}") for n in range(24)} == {"tell", None}
    project.check("forbid: run fly deploy", "deny")
    assert {project.answer(DEPLOY, session_id=f"s{n}") for n in range(8)} == {"deny"}
    assert "no longer only tells" in beast("trial", "status").stdout


def test_a_secret_in_a_guarded_command_is_not_stored(project):
    project.check("forbid: run fly deploy")
    assert project.answer(bash("fly deploy --token ghp_" + "a1B2" * 9)) == "deny"
    assert "a1B2a1B2" not in json.dumps(project.hooks.rows())


def test_a_guard_tells_whether_the_user_has_had_to_say_it_again(project, projects):
    project.add("use pnpm, not npm")
    for seed, days in enumerate([-2, 0]):
        transcript = session(seed, datetime.now(UTC) + timedelta(days), cwd=str(project.folder))
        transcript.prompt("Add a date picker.")
        transcript.respond("Added.")
        turn_id = transcript.prompt("No, never use npm here. Use pnpm instead.")
        transcript.respond("Sorry.")
        save(projects, transcript)
    assert beast_json("guard", "list")[0]["said_again"] == [turn_id]
    assert "It has not fired. You have said it again 1 time." in beast("guard").stdout


def test_adding_again_shows_the_guard_that_is_there_and_removing_forgets_its_switches(project):
    project.check("forbid: run fly deploy")
    beast("guard", "off", "rule", "--project")
    again = beast("guard", "add", "Another.", "--check", "forbid: run fly deploy", "--yes")
    assert again.stdout.startswith("rule: A rule.")
    assert "off in this project" in again.stderr
    assert "keeps its firmer action, deny" in again.stderr
    beast("guard", "remove", "rule")
    project.check("forbid: run fly deploy")
    assert project.answer(DEPLOY) == "deny"


def test_a_subfolders_rules_are_not_made_the_whole_teams(project):
    (folder := project.folder / "web").mkdir()
    (folder / "CLAUDE.md").write_text("- Never edit `gen/`.\n")
    assert "hold in all" in beast("guard", "add", "--from", "web/CLAUDE.md", "--team", "--yes", code=2).stderr


def test_calls_sent_together_are_no_repeat_and_each_file_is_named(project, projects):
    project.check("forbid: edit db/**", "tell")
    transcript = session(1, datetime.now(UTC), cwd=str(project.folder))
    transcript.prompt("Go on.")
    uses = [edit(f"{project.folder}/db/{n}.sql") for n in (1, 2)]
    where = {"session_id": transcript.rows[0]["sessionId"], "prompt_id": transcript.rows[0]["promptId"]}
    for use, call_id in zip(uses, transcript.respond("", *uses), strict=True):
        project.answer(use, tool_use_id=call_id, **where)
    transcript.respond("Done.")
    save(projects, transcript)
    assert [(each["fired"], each["next"]) for each in beast_json("guard", "list")] == [(2, {"went_on": 1})]
    assert "would edit `db/**` (db/2.sql)" in beast("why").stdout


def test_a_huge_test_file_leaves_time_for_the_other_guards(project):
    project.check("forbid: weaken test")
    project.check("forbid: write breakpoint()")
    content = "def test_it():\n    assert total(1) == 2\n" * 200_000 + "breakpoint()"
    assert project.answer(Use("Write", {"file_path": "test_a.py", "content": content}, "")) == "deny"


def test_copilot_is_left_alone_when_it_runs_a_projects_hooks(project):
    project.check("forbid: run fly deploy", "tell")
    payload = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(project.folder)}
    payload |= {"tool_name": "Bash", "tool_input": DEPLOY.arguments}
    variables = {"COPILOT_PROJECT_DIR": str(project.folder)}
    assert project.hooks.send(payload | {"timestamp": "2026-01-01T00:00:00Z"}, variables) is None
    assert not (project.hooks.home.raw_hooks / "s.jsonl").exists()
    assert project.hooks.send(payload, variables)  # Claude Code, started from its shell.


def test_adding_warns_where_no_guard_would_hold(project):
    def warning():
        return beast("guard", "add", "never force-push", "--yes").stderr

    assert "Warning" not in warning()
    beast("install", "--observe-only")
    assert "only observe" in warning()
    project.hooks.configure(f"exclude_projects: [{project.folder}]")
    assert "exclude_projects" in warning()


def test_trying_a_guard_on_the_demo_adds_none(ledger, monkeypatch):
    demo = ledger.home.side_home("demo")
    demo.mark_as_side(Side([], is_synthetic=True))
    monkeypatch.setenv("BEAST_HOME", str(demo.root))
    assert "nothing was added" in beast("guard", "add", "never force-push", "--yes", code=1).stderr
    assert not ledger.home.guards.exists()
