"""Cold report, idle refresh, one new turn and quick commands, each against a baseline from the same run."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.history import append_turn, write_copies, write_long_session, write_one_session
from benchmarks.measure import measure, scratch_environment

_BEAST = [sys.executable, "-m", "beast_ledger"]
_MOST_COPIES_IN_ONE_FILE = 10
_TURNS = 5
_LONG_SESSION_CALLS = 50_000
_BASELINE = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    with path.open("rb") as file:
        for line in file:
            try:
                json.loads(line)
            except ValueError:
                pass
"""


def _cold_report(root: Path) -> tuple[float, float]:
    shutil.rmtree(root / "beast", ignore_errors=True)
    return measure([*_BEAST, "report", "--no-open"], scratch_environment(root))


def _refresh(root: Path) -> float:
    return measure([*_BEAST, "refresh"], scratch_environment(root)).seconds


def _one_new_turn(root: Path, seed: int) -> float:
    append_turn(root / "claude" / "projects", seed)
    return _refresh(root)


def _receipt(root: Path, seed: int) -> float:
    append_turn(root / "claude" / "projects", seed)
    return measure([*_BEAST, "receipt", "--last"], scratch_environment(root)).seconds


def _long_session(root: Path) -> str:
    write_long_session(root / "claude" / "projects" / "copy-0" / "long.jsonl", _LONG_SESSION_CALLS)
    first, turn = _refresh(root), median(_one_new_turn(root, seed) for seed in range(_TURNS))
    return f"{turn:6.2f} s  {turn / first:.2f}x the {first:.2f} s of its first read"


def _quick_commands(root: Path) -> str:
    commands = {
        "import duckdb": [sys.executable, "-c", "import duckdb"],
        "--help": [*_BEAST, "--help"],
        "status": [*_BEAST, "status"],
        "sql": [*_BEAST, "sql", "select count(*) from turns"],
    }
    rounds = [
        [measure(each, scratch_environment(root)).seconds for each in commands.values()] for _ in range(15)
    ]
    baseline, *others = map(median, zip(*rounds, strict=True))
    ratios = (
        f"{name} {seconds / baseline:.2f}x" for name, seconds in zip([*commands][1:], others, strict=True)
    )
    return f"{', '.join(ratios)} the {baseline:.2f} s of importing DuckDB"


def run(corpus: Path, scratch: Path, copies: int, rounds: int) -> None:
    large, small = scratch / "large", scratch / "small"
    history = large / "claude" / "projects"
    write_copies(corpus, history, copies)
    write_copies(corpus, small / "claude" / "projects", 1)
    megabytes = sum(path.stat().st_size for path in history.rglob("*.jsonl")) / 1e6
    _, small_peak = _cold_report(small)  # Also leaves bytecode cached, as an install does.

    baselines, colds = [], []
    for _ in range(rounds):
        baselines.append(measure([sys.executable, "-c", _BASELINE, str(history)], {}).seconds)
        colds.append(_cold_report(large))
    baselines.append(measure([sys.executable, "-c", _BASELINE, str(history)], {}).seconds)
    baseline, cold = median(baselines), median(seconds for seconds, _ in colds)
    idle = median(_refresh(large) for _ in range(rounds))
    ledger_mb = (large / "beast" / "ledger.duckdb").stat().st_size / 1e6
    print(f"{copies} copies: {megabytes:.0f} MB, ledger {ledger_mb:.0f} MB. Medians of {rounds}.")
    print(f"baseline      {baseline:6.2f} s")
    print(f"cold report   {cold:6.2f} s  {cold / baseline:.2f}x the baseline")
    print(f"  each round  {', '.join(f'{s / b:.2f}x' for (s, _), b in zip(colds, baselines, strict=False))}")
    print(f"nothing new   {idle:6.2f} s  {idle / baseline:.2f}x the baseline")

    times = [(_one_new_turn(large, seed), _one_new_turn(small, seed)) for seed in range(_TURNS)]
    turn, small_turn = map(median, zip(*times, strict=True))
    print(f"one new turn  {turn:6.2f} s  {turn / baseline:.2f}x the baseline; {small_turn:.2f} s on one copy")
    pairs = [(_receipt(large, 10 + seed), _one_new_turn(large, 20 + seed)) for seed in range(_TURNS)]
    print(f"  its receipt {median(receipt / plain for receipt, plain in pairs):.2f}x that")
    print(f"  in a session of {_LONG_SESSION_CALLS:,} calls {_long_session(scratch / 'long')}")
    print(f"peak memory   {max(peak for _, peak in colds):6.0f} MB and {small_peak:.0f} MB on one copy")
    print(f"commands      {_quick_commands(large)}")
    print(f"  on one copy {_quick_commands(small)}")
    if copies > _MOST_COPIES_IN_ONE_FILE:
        return

    write_one_session(history, scratch / "one" / "claude" / "projects" / "one.jsonl")
    seconds, peak = _cold_report(scratch / "one")
    print(f"  as one file {peak:6.0f} MB, in {seconds / baseline:.2f}x the baseline")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of Claude Code transcripts")
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if not any(options.corpus.rglob("*.jsonl")):
        parser.error(f"{options.corpus} holds no transcripts")
    with tempfile.TemporaryDirectory() as scratch:
        run(options.corpus, Path(scratch), options.copies, options.rounds)


if __name__ == "__main__":
    main()
