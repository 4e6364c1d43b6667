"""Each installed hook command, through a shell, against `python -I -S -c "import json"` through the same."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

from beast_ledger.models.demo.transcript import Transcript, bash, edit
from beast_ledger.models.rules.typed import compile_sentence
from benchmarks.measure import scratch_environment

_BEAST = [sys.executable, "-m", "beast_ledger"]
# Text of the kind that real sessions hold, with the words and long names that set redaction to work.
_CODE = "".join(
    f"{line}\tdef refresh_access_token_{line}(key):  # See https://example.test/docs/{line}\n"
    for line in range(60)
)
_OUTPUT = "tests/test_session_key_rotation.py ....\n" * 30 + "120 passed in 2.31s"
_SUMMARY = "I moved the token refresh into the session class, and kept the public names as they were.\n\n" * 4


def _call(tool: str, result: str, **arguments: str) -> dict[str, object]:
    return {
        "tool_name": tool,
        "tool_input": arguments,
        "tool_use_id": os.urandom(8).hex(),
        "tool_response": result,
    }


def _read(number: int) -> dict[str, object]:
    return {
        "tool_calls": [
            _call("Read", f"import module_{number + 1}\n{_CODE}", file_path=f"/app/module_{number}.py")
        ]
    }


def _edit(number: int) -> dict[str, object]:
    change = {"old_string": _CODE[:300], "new_string": f"{number}{_CODE[:400]}"}
    return {"tool_calls": [_call("Edit", "Updated.", file_path=f"/app/module_{number}.py", **change)]}


def _test(number: int) -> dict[str, object]:
    return {
        "tool_calls": [
            _call("Bash", f"{_OUTPUT} ({number})", command="cd /app && uv run pytest -q 2>&1 | tail")
        ]
    }


def _search(number: int) -> dict[str, object]:
    return {
        "tool_calls": [_call("Bash", f"a.py:{number}", command=f"cd /app && grep -rn name{number} . | head")]
    }


_Cases = dict[str, tuple[str, Callable[[int], dict[str, object]]]]
_CASES: _Cases = {
    "prompt": (
        "UserPromptSubmit",
        lambda number: {"prompt": "Fix the token refresh in https://example.test/pr/1"},
    ),
    "before a call": ("PreToolUse", lambda number: _call("Bash", "", command="ls")),
    "after a read": ("PostToolBatch", _read),
    "after an edit": ("PostToolBatch", _edit),
    "after a test run": ("PostToolBatch", _test),
    "stop": ("Stop", lambda number: {"last_assistant_message": _SUMMARY}),
    "stop on a claim": (
        "Stop",
        lambda number: {"last_assistant_message": f"{_SUMMARY}Fixed. All tests pass."},
    ),
    "status line": ("statusLine", lambda number: {}),
}


def _write_history(folder: Path, turns: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    random = Random(turns)
    for number in range(turns // 50):
        start = datetime.now(UTC) - timedelta(days=1 + number % 365)
        transcript = Transcript(random, start, cwd=f"/src/project-{number % 40}")
        for turn in range(50):
            transcript.prompt("Fix it.")
            transcript.respond("", edit(f"/app/{turn}.py"), *[bash("pytest", "3 passed")] * (turn % 3 > 0))
            transcript.respond("Fixed.")
        (folder / f"{transcript.session_id}.jsonl").write_text(transcript.text(), encoding="utf-8")


def _lengthen(raw_file: Path, calls: int) -> None:
    rows = raw_file.read_bytes()
    raw_file.write_bytes(rows * (calls // rows.count(b'"PostToolBatch"') + 1))


def _timed(command: str, payload: dict[str, object], environment: dict[str, str]) -> float:
    data = json.dumps(payload).encode()
    started = time.perf_counter()
    subprocess.run(command, shell=True, input=data, stdout=subprocess.DEVNULL, env=environment, check=True)
    return time.perf_counter() - started


def _ratios(
    root: Path, session_id: str, rounds: int, cases: _Cases = _CASES, prompt_id: str = ""
) -> dict[str, float]:
    """The cases take turns with the baseline, so that both meet the same load."""
    settings = json.loads((root / "claude" / "settings.json").read_bytes())
    commands = {event: groups[0]["hooks"][0]["command"] for event, groups in settings["hooks"].items()}
    commands["statusLine"] = settings["statusLine"]["command"]
    baseline = shlex.join([sys.executable, "-I", "-S", "-c", "import json"])
    environment = scratch_environment(root) | {"CLAUDE_CODE_ENTRYPOINT": "cli"}
    times: dict[str, list[float]] = {name: [] for name in ("baseline", *cases)}
    for number in range(rounds):
        common = {"session_id": session_id, "prompt_id": prompt_id or str(number), "cwd": "/app"}
        for name, (event, fields) in cases.items():
            times[name].append(
                _timed(commands[event], {"hook_event_name": event, **common, **fields(number)}, environment)
            )
            times["baseline"].append(_timed(baseline, {}, environment))
    if (faults := root / "beast" / "raw" / "faults.jsonl").exists():
        raise SystemExit(f"A hook failed, so its time means nothing: {faults.read_text()[:500]}")
    base = median(times.pop("baseline"))
    return {name: median(each) / base for name, each in times.items()} | {"baseline, ms": base * 1000}


def _stops_in_long_sessions(root: Path, rounds: int) -> dict[str, float]:
    """A claim after 100 prompts and 100 batches. With no check among them, all must be read."""
    stop: _Cases = {"stop": ("Stop", lambda number: {"last_assistant_message": "Fixed. All tests pass."})}
    batches = {
        "reads, edits and test runs": lambda number: (_test, _read, _edit)[number % 3](number),
        "edits alone": _edit,
        "searches alone": _search,
    }
    ratios = {}
    for name, batch in batches.items():
        _ratios(root, name, 100, {"prompt": _CASES["prompt"], "batch": ("PostToolBatch", batch)})
        ratios[name] = _ratios(root, name, rounds, stop, prompt_id="99")["stop"]
    return ratios


def _calls_under_guards(root: Path, rounds: int) -> dict[str, float]:
    """50 guards of every kind, in a session that has had some calls."""
    kinds = [
        "forbid: run deploy{} --prod",
        "forbid: run git push{}; branch: main",
        "forbid: edit vendor{}/**",
        "forbid: write debug{}(",
        "forbid: create *.tmp{}",
        "forbid: run npm{}; instead: run pnpm",
        "require: run make lint{}; before: run git tag",
        "forbid: skip test or add dependency or delete data{}/**",
    ]
    checks = [compile_sentence(kinds[number % len(kinds)].format(number)) for number in range(50)]
    guards = [{"rule": str(each), "action": "deny", "checks": [each.as_data()]} for (each,) in checks]
    (root / "beast" / "guards.yaml").write_text(json.dumps(guards))
    subprocess.run([*_BEAST, "refresh"], env=scratch_environment(root), stdout=subprocess.DEVNULL, check=True)
    calls = {
        "a read": _call("Read", "", file_path="/app/total.py"),
        "an edit": _call(
            "Edit", "", file_path="/app/total.py", old_string=_CODE[:300], new_string=_CODE[:400]
        ),
        "a test run": _call("Bash", "", command="cd /app && uv run pytest -q 2>&1 | tail"),
        "a commit": _call("Bash", "", command="git add -A && git commit -m 'Fix the total' && git status"),
        "a call that is denied": _call("Bash", "", command="make && deploy0 --prod"),
    }
    return _ratios(
        root, "new", rounds, {name: ("PreToolUse", partial(_same, call)) for name, call in calls.items()}
    )


def _same(call: dict[str, object], number: int) -> dict[str, object]:
    return call


def run(root: Path, rounds: int, turns: int) -> None:
    environment, projects = scratch_environment(root), root / "claude" / "projects" / "app"
    (root / "beast").mkdir()
    (root / "beast" / "config.yaml").write_text("background: {enabled: false}")
    _write_history(projects, 200)
    subprocess.run(
        [*_BEAST, "install", "--statusline"], env=environment, stdout=subprocess.DEVNULL, check=True
    )
    columns = {"new session": _ratios(root, "new", rounds)}
    for name, ratio in _stops_in_long_sessions(root, rounds).items():
        print(f"stop on a claim after 100 prompts and 100 batches of {name}: {ratio:.2f}")
    for name, ratio in _calls_under_guards(root, rounds).items():
        print(f"before a call, with 50 guards; {name}: {ratio:.2f}")
    (root / "beast" / "guards.yaml").unlink()
    subprocess.run([*_BEAST, "refresh"], env=environment, stdout=subprocess.DEVNULL, check=True)
    _lengthen(root / "beast" / "raw" / "hooks" / "new.jsonl", 5_000)
    columns["5,000th call"] = _ratios(root, "new", rounds)
    _write_history(projects, turns)
    subprocess.run([*_BEAST, "refresh"], env=environment, stdout=subprocess.DEVNULL, check=True)
    columns[f"{turns:,} turns"] = _ratios(root, "later", rounds)
    subprocess.run([*_BEAST, "trial", "start", "all"], env=environment, stdout=subprocess.DEVNULL, check=True)
    columns["on trial"] = _ratios(root, "tried", rounds)
    print(f"{'':18}" + "".join(f"{title:>15}" for title in columns))
    for name in columns["new session"]:
        print(f"{name:18}" + "".join(f"{ratios[name]:15.2f}" for ratios in columns.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--turns", type=int, default=100_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        run(Path(scratch), options.rounds, options.turns)


if __name__ == "__main__":
    main()
