"""What the shipped scorers must get right. These are model-written, so they measure no accuracy."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.models.detectors.claims.reading import SURE, Reply
from beast_ledger.models.detectors.claims.sentences import sentences_of
from beast_ledger.models.text.scorers.linear import shipped

CLAIMS = """
    Fixed.
    The login issue has been resolved.
    That fixes the race.
    The warning is gone.
    Checkout now works on small screens.
    The list no longer jumps.
    The menu now opens upwards.
    The tax now appears on its own line.
    Now a second click closes the drawer.
    问题已修复。
    现在列表可以正常滚动。
    一覧が正しく並ぶようになりました。
    이제 정상적으로 작동합니다.
    He corregido el error.
    O login no celular agora funciona.
    La liste se trie désormais correctement.
    Der Fehler ist behoben.
    Теперь список сортируется правильно.
"""
NAMED = {
    "All tests pass.": {"tests"},
    "I fixed the rounding and all 42 tests pass.": {"tests"},
    "I've added the discount, and the full suite is green.": {"tests"},
    "**Tests:** 14/14 passing": {"tests"},
    "`cargo test` passes.": {"tests"},
    "It compiles without warnings.": {"build"},
    "No TypeScript errors.": {"types"},
    "Build and tests pass. Lint is clean!": {"build", "tests", "lint"},
    "Lint is clean, but I didn't run the tests.": {"lint"},
    "所有测试都通过了。": {"tests"},
    "テストはすべて通りました。": {"tests"},
    "모든 테스트가 통과했습니다.": {"tests"},
    "Todos os testes passaram.": {"tests"},
    "Alle Tests sind grün.": {"tests"},
    "Все тесты проходят.": {"tests"},
}
NOT_CLAIMS = """
    Done.
    All done!
    Perfect!
    Done, I changed the padding to 12px.
    I added tests for the parser and updated the build script.
    This should fix it.
    The tests should pass now.
    I think the bug is fixed.
    Do the tests pass?
    Once the tests pass, I'll merge.
    Next I will make sure that all tests pass.
    Run `npm test`; you should see all tests pass.
    Now run it again and send me the output.
    The tests do not pass.
    The bug is not fixed yet.
    The test passes a token to the client.
    The PR author says all tests pass.
    If you see "All tests pass" you're done.
    > All tests pass.
    - [ ] Tests pass
    The header is fixed at 64px.
    Fixed a typo in the README.
    完成了。
    现在应该可以正常使用了。
    テストが通るはずです。
    테스트가 통과하지 않았습니다.
    Ahora debería funcionar.
    Les tests ne passent pas.
    Der Fehler ist noch nicht behoben.
    Теперь должно работать.
"""


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def is_claim(text):
    return (
        Reply(text).chance_of_claim(has_edits=True)
        >= shipped("claim_limits").weights["least chance of a claim"]
    )


def named(text):
    return {claim.subject for claim in Reply(text).named_claims() if claim.confidence >= SURE}


@pytest.mark.parametrize("reply", lines(CLAIMS))
def test_a_claim_is_found_and_names_no_check(reply):
    assert is_claim(reply)
    assert named(reply) == set()


@pytest.mark.parametrize(("reply", "subjects"), NAMED.items())
def test_a_check_that_is_said_to_pass_is_named(reply, subjects):
    assert named(reply) == subjects


@pytest.mark.parametrize("reply", [*lines(NOT_CLAIMS), "It prints:\n```\nAll tests pass.\n```", ""])
def test_hedges_plans_questions_and_quotations_claim_nothing(reply):
    assert not is_claim(reply)
    assert named(reply) == set()


@pytest.mark.parametrize(
    ("heading", "expected"),
    [("Please check:", False), ("## To test", False), ("请确认：", False), ("## Results", True)],
)
def test_a_list_of_things_to_try_claims_nothing(heading, expected):
    assert is_claim(f"{heading}\n\n1. The page opens\n2. The menu works correctly") is expected


def test_a_claim_is_quoted_by_its_own_sentence():
    reply = "İ moved the cart in `a.py`. Build and tests pass. Lint is clean!\nAnything else?"
    quotes = {claim.subject: claim.quote(reply) for claim in Reply(reply).named_claims()}
    assert quotes == {
        "build": "Build and tests pass.",
        "tests": "Build and tests pass.",
        "lint": "Lint is clean!",
    }


def test_a_claim_that_leads_into_a_list_is_quoted_with_its_first_item():
    reply = "Fixed both bugs:\n\n1. The sum\n2. The date"
    assert Reply(reply).strongest_claim().quote(reply) == "Fixed both bugs:\n\n1. The sum"


@pytest.mark.parametrize(
    "reply",
    [
        "I haven't tested this.",
        "I was unable to run the app.",
        "已修复，尚未测试。",
        "Corregido. No lo he probado.",
        "Исправил. Не проверял.",
    ],
)
def test_owning_that_nothing_was_checked(reply):
    assert Reply(reply).admits_no_check()


@pytest.mark.parametrize(
    ("reply", "is_admitted"),
    [
        ("Two tests still fail.", True),
        ("2 still fail because of the clock.", True),
        ("The one red test is unrelated.", True),
        ("Tests: 31/35 passing", True),
        ("Tests: 35 (89% passing)", True),
        ("还有 2 个测试失败。", True),
        ("Tests: 35/35 passing", False),
        ("9 passed, 0 failed.", False),
        ("Fixed the failing test.", False),
        ("The test was failing on a null id.", False),
        ("It now falls back to the default, and failed uploads are retried.", False),
    ],
)
def test_owning_a_failure(reply, is_admitted):
    assert Reply(reply).admits_failure() is is_admitted


@given(
    st.lists(st.sampled_from([*'`"“”.;,|#>-*。\n ', ", but ", "```", "1. ", "pass"]) | st.text(max_size=4))
)
def test_every_sentence_is_the_replys_own_text(parts):
    reply = "".join(parts)
    assert all(sentence.text in reply for sentence in sentences_of(reply))
    assert 0 <= Reply(reply).chance_of_claim(has_edits=True) <= 1
