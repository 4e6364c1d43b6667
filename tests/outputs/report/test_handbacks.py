"""The report's first fact: whether edited code was checked."""

from beast_ledger.models.demo.transcript import bash, edit
from tests.support.commands import beast, beast_json
from tests.support.transcripts import checked_fix, save, session, unchecked_fix


def sessions_in(projects, name, seeds, checked, unchecked):
    for seed in seeds:
        made = session(seed, cwd=f"/home/dev/{name}")
        for play in [checked_fix] * checked + [unchecked_fix] * unchecked:
            play(made)
        save(projects, made)


def test_it_counts_how_editing_turns_ended_and_what_came_next(projects):
    made = session()
    checked_fix(made)
    unchecked_fix(made)
    made.prompt("No, that is wrong. It is still broken.")
    made.use(edit("/home/dev/app/total.py"), bash("pytest", "1 failed in 0.1s", 1))
    made.respond("All tests pass.")
    save(projects, made)
    talk = session(2)
    talk.prompt("What does it do?")
    talk.respond("It adds.")
    save(projects, talk)
    report = beast_json("report")
    overall = report["handbacks"]["overall"]
    assert overall.pop("states") == {"checked": 1, "unchecked": 1, "failed": 1, "unknown": 0}
    assert {name: (share["count"], share["total"]) for name, share in overall.items()} == {
        "unverified": (2, 3),
        "corrected_after_unverified": (1, 1),
        "corrected_after_checked": (0, 1),
    }
    assert sum(report["findings"][0]["flag_kinds"].values()) == 2
    assert (
        beast("report").stdout.splitlines()[2] == "2 of 3 turns that edited code ended unchecked or failing."
    )


def test_a_project_is_named_only_on_enough_evidence(projects):
    sessions_in(projects, "sound", range(8), 7, 1)
    sessions_in(projects, "tiny", range(10, 14), 0, 1)
    assert "No project is clearly worse than the rest." in beast("report").stdout
    sessions_in(projects, "lax", range(20, 28), 1, 6)
    found = beast_json("report")["handbacks"]
    assert [name.rpartition("/")[2] for name in found["projects"]] == ["sound", "lax", "tiny"]
    assert found["highest_project"] == "/home/dev/lax"
