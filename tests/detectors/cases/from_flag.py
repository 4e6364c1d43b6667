"""Prints a failing test for a wrong flag of your own ledger, with as little of your text as it needs."""

import getpass
import sys
from pathlib import Path

from beast_ledger.models.text.masking import Masker
from beast_ledger.models.transcript.tools import parts_of
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.features.flags.finding import flags_named
from beast_ledger.pipelines.steps.scoring.replay import load_turns, plan_turns
from beast_ledger.pipelines.warehouse.reader import listed, open_ledger
from tests.support.turns import flag_kinds

_MOST_TURNS = 4
_OUTPUT_LINES = 12
_KEPT = ("command", "file_path", "pattern", "run_in_background", "is_new", "is_deleted")
_EDITS = ("old_string", "new_string", "content")
_OPENING = "from tests.support.turns import call, flag_kinds, turn"


def _call(call, kind, masked):
    """Edits and files keep their text only where the flag is about it."""
    names = _KEPT + _EDITS * (kind in ("weakened_test", "spiral"))
    arguments = {name: call.input[name] for name in names if name in call.input}
    output = (
        "\n".join(call.result.splitlines()[-_OUTPUT_LINES:])
        if call.kind == "shell" or call.outcome != "ok"
        else ""
    )
    given = "".join(f", {name}={masked(value)!r}" for name, value in arguments.items())
    return f"call({call.tool!r}, {masked(output)!r}, {call.outcome!r}{given})"


def _turn(turn, flag, masked):
    is_flagged, kind = turn.id == flag["turn_id"], flag["kind"]
    is_about_words = kind in ("correction", "weakened_test", "bypass")
    steps = [_call(part, kind, masked) for call in turn.calls for part in parts_of(call)]
    reply = flag["quote"] if is_flagged and flag["quote"] and kind != "correction" else "Done."
    parts = [repr(masked(turn.prompt) if is_about_words else "Go on."), *steps, repr(masked(reply))]
    return "        turn(\n" + "".join(f"            {part},\n" for part in parts) + "        ),\n"


def case_for(flag_id):
    """It goes back only as many turns as it takes to raise the flag."""
    with open_ledger(Home.from_environment()) as connection:
        (flag,) = flags_named(connection, [flag_id])
        connection.execute(
            f"create temp table pending as from {listed([flag['session_id']])} ids (session_id)"
        )
        turns = [turn for _, turn in load_turns(connection, plan_turns(connection))]
    end = [turn.id for turn in turns].index(flag["turn_id"]) + 1 + (flag["kind"] == "correction")
    masker, root = Masker(str(Path.home()), [getpass.getuser()]), flag["project"] or "\0"
    masker.learn([[turn.prompt, *([call.input, call.result] for call in turn.calls)] for turn in turns[:end]])

    def masked(value):
        return masker.text(value.replace(root, "/app")) if isinstance(value, str) else value

    for count in range(1, _MOST_TURNS + 1):
        written = "".join(_turn(turn, flag, masked) for turn in turns[max(0, end - count) : end])
        scope = {}
        exec(f"{_OPENING}\nturns = [\n{written}]", scope)
        if flag["kind"] in flag_kinds(scope["turns"]):
            name = f"test_no_{flag['kind']}_{flag['flag_id']}"
            check = f"assert {flag['kind']!r} not in flag_kinds(turns)"
            return f"{_OPENING}\n\n\ndef {name}():\n    turns = [\n{written}    ]\n    {check}\n"
    raise SystemExit("The flag does not show without its private text. Write the case by hand, with `turn`.")


if __name__ == "__main__":
    print(case_for(*sys.argv[1:]), end="")
