import pytest
from click.shell_completion import ShellComplete
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.cli.app import beast as command_group
from beast_ledger.reports.shared.wrapping import wrapped
from tests.support.commands import beast_json


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Label  " + "word " * 8 + "end", "Label  " + "word " * 5 + "word\n       word word end"),
        ("- " + "word " * 8, "- " + "word " * 6 + "word\n  word"),
        ("word " * 6 + "`beast judge run`.", "word " * 5 + "word\n`beast judge run`."),
        ("Page: /" + "a" * 50, "Page: /" + "a" * 50),
        ("| a table's row " * 4, "| a table's row " * 4),
    ],
)
def test_a_long_line_hangs_from_its_label_and_keeps_commands_and_paths_whole(line, expected):
    assert wrapped(line, 40) == expected


@given(st.text("ab `-\n", max_size=200), st.integers(1, 90))
def test_wrapping_loses_no_word(text, width):
    assert wrapped(text, width).split() == text.split()


@pytest.mark.parametrize(
    ("words", "typed", "expected"),
    [
        ([], "rep", {"report", "replay"}),
        (["blocklist"], "r", {"retire", "revive", "run"}),
        (["switch"], "sp", {"spiral"}),
        (["changes", "--by"], "", {"model", "version"}),
    ],
)
def test_the_shell_completes_commands_and_their_values(words, typed, expected):
    found = ShellComplete(command_group, {}, "beast", "_BEAST_COMPLETE").get_completions(words, typed)
    assert {each.value for each in found} == expected


@pytest.mark.parametrize(("group", "expected"), [("blocklist", []), ("proposals", []), ("trial", None)])
def test_a_group_alone_takes_json(group, expected):
    assert beast_json(group) == expected
