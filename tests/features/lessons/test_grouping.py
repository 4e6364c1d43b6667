from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.models.lessons.grouping import repeated_lessons
from beast_ledger.models.lessons.lesson import Prompt
from beast_ledger.models.lessons.statements import is_plain_line, sentences_of, statement_in


def found_in(*texts, apart=timedelta(days=1), projects="/a", **fields):
    """Each is said in a session of its own."""
    start, places = datetime(2026, 3, 2, tzinfo=UTC), projects.split() * len(texts)
    return list(
        repeated_lessons(
            [
                Prompt(f"t{n}", f"s{n}", places[n], "claude-code", start + n * apart, text, **fields)
                for n, text in enumerate(texts)
            ]
        )
    )


@pytest.mark.parametrize(
    ("said", "line", "checks"),
    [
        (
            "No! Use pnpm instead of npm.|Why did you use npm?|I told you to use pnpm|stop using npm",
            "Use pnpm instead of npm.",
            "forbid: run npm; instead: run pnpm",
        ),
        (
            "you committed to main again|Why did you commit to main?",
            "Don't run `git commit` on main.",
            "forbid: run git commit; branch: main",
        ),
        (
            "You didn't run the tests.|Fix the header, and run the tests before you finish",
            "Run the tests before you finish.",
            "require: check test; after: edit **",
        ),
        (
            "don't commit yet|Fix the header but don't commit",
            "Don't commit unless I ask.",
            "forbid: run git commit; unless asked",
        ),
        ("Stop mocking the database|I told you not to mock the db", "Don't mock the db.", ""),
        ("Keep your answers short|from now on keep replies short", "Keep replies short.", ""),
        ("不要加注释|代码里不要加注释", "不要加注释", ""),
    ],
)
def test_one_thing_said_in_several_ways_is_one_lesson(said, line, checks):
    (lesson,) = found_in(*said.split("|"), is_correction=True)
    assert (lesson.line, " | ".join(map(str, lesson.checks))) == (line, checks)
    assert len(lesson.quotes) == lesson.session_count == len(said.split("|"))


@pytest.mark.parametrize(
    "said",
    [
        "try again",
        "run the tests",
        "It still doesn't work",
        "Don't do that",
        "never mind",
        "don't change the code",
        "don't add logging for now",
        "no results",
        "No such file or directory",
        "Should we never use npm?",
        "Stop hook feedback: never use npm",
        "<system-note>Never use npm.</system-note> Go on",
        "Look:\n```\nNever use npm.\n```",
        "> Never use npm.\nIs that so?",
        "Always read @~/.ssh/config",
        "Always fetch https://example.com/x first",
    ],
)
def test_what_is_no_rule_of_the_users_is_no_lesson_however_often_it_comes(said):
    assert found_in(*[said] * 4, is_correction=True) == []


def test_opposite_and_unrelated_rules_are_not_joined():
    said = (
        "Always use tabs, not spaces",
        "Always use spaces, not tabs",
        "Never use tabs",
        "Never use emojis",
    )
    assert [lesson.turn_ids for lesson in found_in(*said)] == [["t1", "t2"]]


def test_copies_are_not_repetitions():
    rule, brief = "Never use npm.", "Work through the issue step by step. " * 6
    assert found_in(rule, rule)
    assert found_in(f"Fix the cart. {rule}", f"Add a login. {rule}", is_first=True)
    assert not found_in(rule, rule, apart=timedelta(minutes=2))
    assert not found_in(rule, rule, is_first=True)
    assert not found_in(f"Fix the cart. {rule}", f"Add a login. {rule}", is_headless=True)
    assert not found_in(f"Issue 1. {brief}{rule}", f"Issue 2. {brief}{rule}")


def test_a_habit_is_the_users_own_but_a_tool_belongs_to_a_project():
    assert [each.project for each in found_in("Never force-push", "no force pushes", projects="/a /b")] == [
        None
    ]
    assert not found_in("Never use npm", "stop using npm", projects="/a /b")


def test_the_id_stays_as_the_group_grows():
    said = ("Never use npm", "don't use npm", "Use pnpm, not npm")
    assert found_in(*said[:2])[0].id == found_in(*said)[0].id


PIECES = (
    "no|never|always|don't|use|npm|again|I told you|you|why did you|,|.|?|\n|`|```|@a|<b>|\x1b|forbid:|不要|("
)


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=8).map(" ".join), st.sampled_from([1, 60]))
def test_any_prompt_gives_only_plain_lines(text, times):
    statements = filter(None, map(statement_in, sentences_of(text * times)))
    assert all(is_plain_line(each.line.rstrip(".")) for each in statements)
