"""Whatever script a doubted claim came after, naming it in `check_commands` is offered and settles it."""

import pytest

from beast_ledger.models.detectors.claims.detector import Verification
from tests.support.turns import bash, call, edit, findings, turn


def fix(command, output="fine", reply="All tests pass."):
    return turn("Fix it.", edit("/home/dev/app/total.py"), bash(command, output), reply)


def offered(work):
    (handback,) = findings(Verification, work, table="handbacks")
    return handback["unrecognised_commands"]


@pytest.mark.parametrize("reply", ["All tests pass.", "Fixed."])
@pytest.mark.parametrize(
    ("command", "lead"),
    [
        ("cd /home/dev/app && ./scripts/gate.sh 2>&1 | tail -5", "./scripts/gate.sh"),
        ("bin/ci", "bin/ci"),
        ("npm run gate", "npm run gate"),
        ("frobnicate --all src", "frobnicate"),
        ("bash ci/build.sh", "bash ci/build.sh"),
        ("bin/lint", "bin/lint"),
        ("npm run build", "npm run build"),
        ("make lint", "make lint"),
    ],
)
def test_the_offered_command_makes_the_claim_a_pass(command, lead, reply):
    work = fix(command, reply=reply)
    assert offered(work) == [lead]
    assert [row["score"] for row in findings(Verification, work, check_commands=[lead])] == [1]


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("./scripts/gate.sh", "Exit code 1\nbroken"),
        ("./scripts/gate.sh && pytest", "3 passed in 0.1s"),
        ("ruff check .", "All checks passed!"),
        ("npm run --silent gate", "fine"),
        ("docker compose run --rm app", "fine"),
    ],
)
def test_nothing_is_offered_that_would_not_help_or_would_count_too_much(command, output):
    assert offered(fix(command, output)) == []


def test_a_check_with_no_command_offers_none():
    built = call("mcp__xcode__build", "Build succeeded")
    assert offered(turn("Fix it.", edit("/home/dev/app/total.py"), built, "Fixed.")) == []
