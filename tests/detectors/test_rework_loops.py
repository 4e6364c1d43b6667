from beast_ledger.models.demo.transcript import edit
from tests.support.transcripts import fork, save, session

STILL_BROKEN = "The total is still wrong."
WRONG = "That's not what I asked for."


def attempt(transcript, prompt, reply="I changed the rounding."):
    turn_id = transcript.prompt(prompt)
    transcript.use(edit("/home/dev/app/total.py"))
    transcript.respond(reply)
    return turn_id


def talk(transcript, prompt):
    turn_id = transcript.prompt(prompt)
    transcript.respond("It rounds half up.")
    return turn_id


def test_a_chain_of_corrections_is_one_loop(ledger, projects):
    transcript = session()
    turn_ids = [
        attempt(transcript, "Fix the total.", "Fixed. All tests pass."),
        attempt(transcript, STILL_BROKEN),
        talk(transcript, "How does it round?"),
        attempt(transcript, STILL_BROKEN),
    ]
    attempt(transcript, "Now add a discount.")
    ledger.refresh(save(projects, transcript))

    (loop,) = ledger.records("from rework_loops")
    assert loop["turn_ids"] == turn_ids
    assert (loop["first_turn_id"], loop["last_turn_id"]) == (turn_ids[0], turn_ids[-1])
    assert (loop["rounds"], loop["claim_count"]) == (2, 1)
    spent = ledger.value(f"select sum(output_tokens) from turns where turn_id in {turn_ids[1:]}")
    assert loop["output_tokens"] == spent


def test_what_makes_a_loop(ledger, projects):
    cases = {
        "persists": ([(attempt, STILL_BROKEN)], [1]),
        "alone": ([(attempt, WRONG)], []),
        "twice": ([(attempt, WRONG), (attempt, WRONG)], [2]),
        "argument": ([(talk, WRONG), (talk, WRONG)], []),
        "apart": ([(attempt, WRONG), (attempt, "Add tax."), (attempt, "Add tips."), (attempt, WRONG)], []),
        "resumed": ([(attempt, STILL_BROKEN), *[(talk, "Commit.")] * 3, (attempt, STILL_BROKEN)], [2]),
        "far-apart": ([(attempt, STILL_BROKEN), *[(talk, "Commit.")] * 4, (attempt, STILL_BROKEN)], [1, 1]),
    }
    for seed, (name, (steps, _)) in enumerate(cases.items()):
        transcript = session(seed, session_id=name)
        for step, prompt in [(attempt, "Fix the total."), *steps]:
            step(transcript, prompt)
        save(projects, transcript)

    found = dict(
        ledger.refresh(projects).rows("select session_id, list(rounds) from rework_loops group by all")
    )
    assert found == {name: rounds for name, (_, rounds) in cases.items() if rounds}


def test_a_loop_grows_with_its_session_and_a_fork_counts_no_turn_twice(ledger, projects):
    transcript = session()
    attempt(transcript, "Fix the total.")
    attempt(transcript, STILL_BROKEN)
    ledger.refresh(save(projects, transcript))
    attempt(transcript, STILL_BROKEN)
    forked = fork(transcript)
    attempt(forked, STILL_BROKEN)
    ledger.refresh(save(projects, transcript), save(projects, forked))

    assert ledger.column("select rounds from rework_loops order by started_at") == [2, 1]
    spent = ledger.value("select sum(output_tokens) from turns join corrections on turn_id = prompt_turn_id")
    assert ledger.value("select sum(output_tokens) from rework_loops") == spent


def test_shaping_a_plan_is_no_rework(ledger, projects):
    paths = ["/home/dev/.claude/plans/tax.md", "/home/dev/app/PLAN.md", "/home/dev/app/docs/design.md"]
    for seed, path in enumerate([*paths, "/home/dev/app/plan.py"]):
        transcript = session(seed, session_id=f"session-{seed}")
        for prompt in ("Plan the tax rules.", WRONG, STILL_BROKEN):
            transcript.prompt(prompt)
            transcript.use(edit(path))
            transcript.respond("I rewrote the second step.")
        save(projects, transcript)
    assert ledger.refresh(projects).column("select session_id from rework_loops") == ["session-3"]
