"""Whatever has been done to a branch, its receipt is of its own work."""

import shutil

import pytest

from beast_ledger import LedgerError
from beast_ledger.models.demo.transcript import bash


def asked(receipt):
    return [each.text for each in receipt.requests]


def unchecked_work(shop):
    shop.work()
    shop.say()


def test_checked_work_is_clean_across_sessions_and_leaves_git_untouched(feature):
    unchecked_work(feature)
    (finding,) = feature.receipt().findings
    assert finding.evidence == "cart.py changed, and no check has passed. Run `pytest`."
    feature.ask("Test it.", is_new_session=True)
    feature.passes()
    feature.say("All tests pass.")
    before = {path: path.stat().st_mtime_ns for path in (feature.top / ".git").rglob("*")}
    made = feature.receipt()
    assert {path: path.stat().st_mtime_ns for path in (feature.top / ".git").rglob("*")} == before
    assert (made.verdict, made.unknown, made.files_changed) == ("clean", [], ["cart.py"])
    assert asked(made) == ["Add a discount.", "Test it."]
    assert [(each.command, each.passed, each.is_partial, each.changed_after) for each in made.checks] == [
        ("pytest", 2, False, [])
    ]


@pytest.mark.parametrize("by_agent", [True, False])
def test_work_begun_on_main_goes_with_the_new_branch(shop, by_agent):
    shop.ask("Earlier work.")
    shop.edit("cart.py", "amount * 0.2", "round(amount * 0.2)")
    shop.commit()
    shop.say()
    shop.ask()
    shop.work()
    shop.passes()
    shop.say()
    (shop.run_git if by_agent else shop.git)("switch", "-c", "discount")
    shop.say()
    made = shop.receipt()
    assert (made.verdict, made.unknown, asked(made)) == ("clean", [], ["Add a discount."])


def test_a_check_on_another_branch_does_not_count(feature):
    feature.work()
    feature.commit()
    feature.say()
    feature.ask("Look at main.")
    feature.run_git("switch", "main")
    feature.passes()
    feature.say()
    assert feature.kinds("discount") == ["unchecked_code"]
    feature.ask("Go back, and test.")
    feature.run_git("switch", "discount")
    feature.passes()
    feature.say()
    made = feature.receipt()
    assert (made.verdict, made.unknown) == ("clean", [])


def test_a_renamed_branch_keeps_its_checks(feature):
    unchecked_work(feature)
    feature.ask("Test it.", is_new_session=True)
    feature.passes()
    feature.say()
    feature.git("branch", "-m", "sale")
    assert (feature.kinds(), len(feature.receipt().session_ids)) == ([], 2)


def test_a_branch_that_is_checked_out_anew_keeps_its_work(feature):
    unchecked_work(feature)
    feature.ask("Test it.", is_new_session=True)
    feature.passes()
    feature.say()
    feature.commit()
    feature.with_remote()
    feature.git("push", "origin", "discount")
    for words in (["switch", "main"], ["branch", "-D", "discount"], ["switch", "discount"]):
        feature.git(*words)
    assert (feature.kinds(), len(feature.receipt().session_ids)) == ([], 2)


def test_a_reused_name_begins_again(feature):
    unchecked_work(feature)
    feature.commit()
    for words in (
        ["switch", "main"],
        ["merge", "discount"],
        ["branch", "-d", "discount"],
        ["switch", "-c", "discount"],
    ):
        feature.git(*words)
    assert feature.receipt().verdict == "no_record"
    feature.ask("Round the tax.", is_new_session=True)
    feature.edit("cart.py", "amount * 0.2", "round(amount * 0.2)")
    feature.say()
    assert asked(feature.receipt()) == ["Round the tax."]


def test_a_worktree_is_its_branchs_even_once_removed(shop):
    main, tree = shop.top, shop.top.with_name("tree")
    shop.git("worktree", "add", "-b", "discount", str(tree))
    shop.top = tree
    shop.ask()
    unchecked_work(shop)
    assert shop.kinds() == ["unchecked_code"]
    shop.top = main
    assert (shop.kinds("discount"), shop.receipt().verdict) == (["unchecked_code"], "no_record")
    shop.top = tree
    shop.commit()
    shop.top = main
    shop.git("worktree", "remove", str(tree))
    assert shop.receipt("discount").findings[0].path == "cart.py"


def test_a_detached_head(shop):
    shop.git("switch", "--detach")
    shop.ask()
    unchecked_work(shop)
    shop.commit()
    assert (shop.receipt().branch, shop.kinds()) == ("HEAD", ["unchecked_code"])


def test_a_squash_changes_nothing_and_a_rebase_says_what_came_in(feature):
    feature.work()
    feature.commit()
    feature.edit("cart.py", "amount * 0.2", "round(amount * 0.2)")
    feature.passes()
    feature.commit()
    feature.say()
    feature.git("reset", "--soft", "main")
    feature.commit("Squashed")
    feature.git("switch", "main")
    feature.put("stock.py", "STOCK = 3\n")
    feature.commit()
    feature.git("switch", "discount")
    assert (feature.kinds(), feature.receipt().unknown) == ([], [])
    feature.git("rebase", "main")
    made = feature.receipt()
    assert (made.files_changed, made.unknown) == (
        ["cart.py"],
        ["A rebase changed stock.py after `pytest` last passed."],
    )


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_change_by_hand_after_the_check_is_said(feature, is_committed):
    feature.put("early.py", "EARLY = True\n")
    feature.work()
    feature.passes()
    feature.say()
    feature.change("cart.py", "0.9", "0.8")
    feature.put("README.md", "Words.\n")
    if is_committed:
        feature.commit()
    made = feature.receipt()
    assert made.checks[0].changed_after == ["cart.py"]
    assert made.unknown == ["cart.py changed after `pytest` last passed, by hand or by another tool."]


def test_a_long_lived_branch_covers_what_is_not_yet_pushed(shop):
    shop.with_remote()
    shop.ask("Earlier work.")
    shop.edit("cart.py", "amount * 0.2", "round(amount * 0.2)  # type: ignore")
    shop.say()
    shop.commit()
    assert shop.kinds() == ["suppressed_error", "unchecked_code"]
    shop.git("push")
    assert shop.receipt().verdict == "no_record"
    shop.ask()
    unchecked_work(shop)
    assert (shop.kinds(), asked(shop.receipt())) == (["unchecked_code"], ["Add a discount."])


def test_an_agent_that_records_no_branch_is_placed_by_the_reflog(feature):
    unchecked_work(feature)
    feature.ask("Test it.", is_new_session=True)
    feature.passes()
    for row in feature.now.rows:
        del row["gitBranch"]
    feature.say()
    assert feature.kinds() == []


def test_work_that_was_undone_needs_no_check(feature):
    unchecked_work(feature)
    feature.git("checkout", "cart.py")
    assert feature.kinds() == []


def test_without_its_repository_a_branch_is_read_from_the_record(feature, monkeypatch):
    feature.passes()
    unchecked_work(feature)
    monkeypatch.chdir(feature.top.parent)
    shutil.rmtree(feature.top)
    made = feature.receipt("discount")
    assert (made.is_compared_with_git, made.files_changed, made.findings[0].kind) == (
        False,
        ["cart.py"],
        "unchecked_code",
    )


@pytest.mark.parametrize(("command", "verdict"), [("ls", "findings"), ("git switch main && pytest", "clean")])
def test_without_git_unchecked_code_is_a_finding_only_if_nothing_may_have_checked_it(
    feature, command, verdict
):
    feature.passes()
    feature.work()
    feature.run(command, "2 passed in 0.01s")
    feature.say()
    shutil.rmtree(feature.top / ".git")
    made = feature.receipt("discount")
    assert (made.verdict, [each.kind for each in made.findings + made.notes]) == (verdict, ["unchecked_code"])


def test_branches_and_commits_are_stored(feature, ledger):
    feature.work()
    feature.run_git("commit", "-am", "Discount")
    feature.say()
    ledger.refresh()
    assert ledger.rows("select git_branch from turns union select git_branch from tool_calls") == [
        ("discount",)
    ]
    assert ledger.rows("select commit_sha, git_branch, subject from commits") == [
        (feature.git("rev-parse", "--short", "HEAD"), "discount", "Discount")
    ]


@pytest.mark.parametrize("folder", ["../tree", ".claude/worktrees/agent-a1"])
def test_a_call_belongs_to_the_checkout_that_it_acts_in(feature, folder):
    feature.git("worktree", "add", "-b", "other", folder)
    tree = (feature.top / folder).resolve()
    feature.work()
    feature.run(f"cd {tree} && sed -i s/0.2/0.3/ cart.py")
    feature.change(f"{folder}/cart.py", "0.2", "0.3")
    feature.run(f"cd {tree} && pytest", "2 passed in 0.01s")
    feature.say()
    other = feature.receipt("other")
    assert (feature.kinds(), other.findings, other.unknown) == (["unchecked_code"], [], [])


def test_a_switch_by_the_user_outranks_a_name_that_was_recorded_once(feature):
    unchecked_work(feature)
    feature.commit()
    feature.git("switch", "main")
    feature.ask("Test main.")
    feature.passes()
    for row in feature.now.rows:
        row["gitBranch"] = "discount"
    feature.say()
    assert feature.kinds("discount") == ["unchecked_code"]


def test_a_branch_that_the_client_never_recorded(shop):
    shop.ask()
    shop.run_git("switch", "-c", "discount")
    shop.run("sed -i s/0.2/0.3/ cart.py")
    shop.change("cart.py", "0.2", "0.3")
    for row in shop.now.rows:
        row["gitBranch"] = "main"
    shop.say()
    assert shop.kinds() == ["unchecked_code"]


def test_an_edit_through_a_link(feature):
    feature.passes()
    top, feature.top = feature.top, feature.top.with_name("my shöp")
    feature.top.symlink_to(top)
    unchecked_work(feature)
    assert feature.receipt().findings[0].path == "cart.py"


def test_a_folder_whose_accents_the_agent_spells_otherwise(feature):
    feature.top = feature.top.rename(feature.top.with_name("cafe\u0301"))
    unchecked_work(feature)
    for path in feature.projects.iterdir():
        text = path.read_text().replace("/shop", "/caf\u00e9")
        path.write_text(text.replace("cafe\u0301", "caf\u00e9").replace("cafe\\u0301", "caf\u00e9"))
    assert feature.receipt().findings[0].path == "cart.py"


def test_a_diff_that_git_cannot_make_is_not_clean(feature):
    unchecked_work(feature)
    (feature.top / ".git/index").write_bytes(b"ruined")
    with pytest.raises(LedgerError, match="git diff-index failed"):
        feature.receipt()


def test_a_check_in_the_middle_of_a_rebase_is_the_branchs(feature):
    feature.work()
    feature.run("git rebase main", "CONFLICT (content): Merge conflict in cart.py", 1)
    feature.now.branch = "HEAD"
    feature.now.use(bash("pytest", "2 passed in 0.01s"))
    feature.say()
    assert feature.kinds() == []


def test_a_switch_counts_although_its_line_failed(feature):
    feature.work()
    feature.now.use(bash("git switch main && false", "Switched to branch 'main'", 1))
    feature.passes()
    feature.say()
    assert feature.kinds() == ["unchecked_code"]
