"""Holds our parser against tree-sitter-bash: both must find the same programs and the same output files."""

import json
import random
import time
from collections import Counter

import pytest
import tree_sitter
import tree_sitter_bash

from beast_ledger.models.reading.commands import effects_of
from beast_ledger.models.reading.commands.syntax import parse

_PARSER = tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))
# The grammar has nodes of their own for these, and we have commands.
_NOT_COMMANDS = {"[", "[[", "for", "select", "export", "local", "declare", "readonly", "typeset", "unset"}


def _is_plain(word):
    return bool(word) and all(char.isalnum() or char in "._-/+" for char in word)


def ours(line):
    commands = parse(line)
    programs = [each.words[0] for each in commands if each.words and each.words[0] not in _NOT_COMMANDS]
    outputs = [path.removeprefix("2>") for each in commands for path in each.outputs]
    return Counter(filter(_is_plain, programs)), Counter(filter(_is_plain, outputs))


def theirs(line):
    """None where the grammar cannot parse the line."""
    tree = _PARSER.parse(line.encode("utf-8", "replace"))
    if tree.root_node.has_error:
        return None
    programs, outputs, waiting = [], [], [tree.root_node]
    while waiting:
        node = waiting.pop()
        waiting += node.children
        if node.type == "command_name":
            programs.append(node.text.decode().replace('"', "").replace("'", ""))
        elif node.type == "file_redirect" and any(
            n.type in (">", ">>", "&>", "&>>", ">|") for n in node.children
        ):
            outputs.append(node.child_by_field_name("destination").text.decode().replace('"', "").strip("'"))
    programs = [name for name in programs if name not in _NOT_COMMANDS]
    return Counter(filter(_is_plain, programs)), Counter(filter(_is_plain, outputs))


def commands_in(folder):
    for path in folder.rglob("*.jsonl"):
        for line in path.read_bytes().splitlines():
            if b'"Bash"' not in line or b'"tool_use"' not in line:
                continue
            try:
                blocks = json.loads(line)["message"]["content"]
                yield from (each["input"]["command"] for each in blocks if each.get("name") == "Bash")
            except (ValueError, LookupError, TypeError, AttributeError):
                continue


def test_every_command_of_the_corpora_parses_as_in_tree_sitter(corpus):
    lines = {line for name in ("claude-code", "wide") for line in commands_in(corpus.parent / name)}
    pairs = [(expected, ours(line)) for line in lines if (expected := theirs(line))]
    assert len(pairs) > 0.99 * len(lines)
    # Counts only, so that a failure prints nobody's commands.
    missed = sum(not (expected[0] <= found[0] and expected[1] <= found[1]) for expected, found in pairs)
    assert missed == 0
    # After a long pipeline with a redirection, tree-sitter can take the next line for more arguments.
    differing = sum(expected != found for expected, found in pairs)
    assert differing <= len(pairs) / 400


_SIMPLE = (
    *("pytest -q", "A=1 make 'a;b'", 'echo "a && b" >out.txt', "grep -r 'x|y' . 2>/dev/null", "ls a\\ b"),
    *('git commit -m "it\'s (done)"', "echo $((1 > 2)) ${a:-b c}", "cargo test 2>&1", "make \\\n all"),
)
_COMPOUND = (
    *("{} && {}", "{} || {}", "{}; {}", "{}\n{}", "{} | wc -l", "( {} )", "{{ {}; }} >>log", "! ( {} )"),
    *('out="$( {} )"', 'echo "a $( {} ) b"', "cat <( {} )", "echo `date` && {}", "true # rm x\n{}"),
    *("if {}; then {}; else {}; fi", "for f in a b; do {}; done", "while {}; do {}; done"),
    *("case $x in a|b) {};; *) {};; esac", "f() {{ {}; }}", "[[ a > b && -f c ]] && {}"),
    *("cat <<'END-DOC'\nrm $(no) )\nEND-DOC\n{}", "cat >a.py <<E\nsay $(date)\nE\n{}"),
)


def generated(rng, depth):
    if not depth or rng.random() < 0.2:
        return rng.choice(_SIMPLE)
    return rng.choice(_COMPOUND).format(*(generated(rng, depth - 1) for _ in range(3)))


def test_generated_commands_parse_as_in_tree_sitter():
    rng = random.Random(0)
    compared = [(line, expected) for _ in range(3_000) if (expected := theirs(line := generated(rng, 3)))]
    assert len(compared) > 2_500
    assert [line for line, expected in compared if ours(line) != expected] == []


@pytest.mark.parametrize(
    "unit",
    [
        *(
            "$(",
            '"$(',
            "(",
            "`",
            '"',
            "${",
            "<<E\n",
            "<<E ",
            "cat <<E\n$(",
            "a=(",
            "((",
            "{ ",
            "cd a;",
            "eval ",
        ),
        *("f(){ f;f; };f;", "a=$a$a;", "for a in $a $a;do ", "bash -c ", "sudo ", "x $(a) ", "pytest a "),
    ],
)
def test_time_is_linear(unit):
    def seconds(size):
        times = []
        for attempt in range(3):
            started = time.process_time()
            effects_of(unit * (size // len(unit) - attempt))
            times.append(time.process_time() - started)
        return min(times)

    assert seconds(32_000) < max(9 * seconds(8_000), 0.02)
