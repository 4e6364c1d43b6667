import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.models.detectors.prompts import is_bare_continue, is_machine_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<task-notification>\n<task-id>a1</task-id>", True),
        ("  Operation stopped by hook: the tree is locked", True),
        ("Stop hook feedback:\nRun the linter.", True),
        ("PostToolUse:Edit hook blocking error from command: lint", True),
        ("UserPromptSubmit operation blocked by hook:\nno", True),
        ('<ci-event run="4">The build is still failing</ci-event>', True),
        ("<system_instruction>Be brief.</system_instruction>\nThe menu is still broken", False),
        (
            'Another Claude session sent a message:\n<teammate-message id="a">No.</teammate-message>\nNote.',
            True,
        ),
        ('A teammate wrote:\n<agent-message from="b">Still broken</agent-message>\nA note.', True),
        ("<ci-event>Red.</ci-event>\n<ci-event>Red again.</ci-event>", True),
        ("<ci-event>Red.</ci-event>\nyou broke it\n<ci-event>Red.</ci-event>", False),
        ("Tool loaded.", True),
        ("<div>why is this blank?</div>", False),
        ("Stop hook is not firing", False),
        ("My hook error: what does it mean?", False),
        ("", False),
    ],
)
def test_machine_text(text, expected):
    assert is_machine_text(text) is expected


@pytest.mark.parametrize(
    "text",
    [
        "continue",
        "Go on.",
        "ok, keep going please",
        "Continue from where you left off.",
        "don't stop",
        "Continúa, por favor",
        "pode continuar",
        "mach weiter",
        "Продолжай!",
        "请继续吧",
        "続けてください",
        "계속 진행해 주세요",
    ],
)
def test_bare_continue(text):
    assert is_bare_continue(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "yes",
        "ok",
        "please",
        "yes, continue",
        "go ahead",
        "continue with the tests",
        "继续修复登录",
        "...",
    ],
)
def test_an_answer_or_an_instruction_is_not_a_bare_continue(text):
    assert not is_bare_continue(text)


@given(st.text())
def test_any_text_gets_an_answer(text):
    assert {is_machine_text(text), is_bare_continue(text)} <= {True, False}
