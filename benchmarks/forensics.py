"""What forensics cost beside a cold report, at one and ten times a corpus, and what they find in it."""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from beast_ledger.models.forensics import markov
from beast_ledger.models.forensics.counterfactual import find_triggers
from beast_ledger.models.forensics.health import forensic_health
from beast_ledger.models.forensics.history import History
from beast_ledger.pipelines.core.config import Config
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.features.forensics.whole_history import load_history
from beast_ledger.pipelines.outputs.report.evidence import publish_evidence
from beast_ledger.pipelines.outputs.report.gather import gather_report
from beast_ledger.pipelines.warehouse.reader import open_ledger
from benchmarks.history import append_turn, write_copies
from benchmarks.measure import scratch_environment

_STUDY_CALLS = 1_800


def _cpu_seconds(work: Callable[[], object]) -> float:
    before = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - before


def _beast(root: Path, *arguments: str) -> float:
    command = [sys.executable, "-m", "beast_ledger", *arguments]
    run = partial(
        subprocess.run, command, env=scratch_environment(root), check=True, stdout=subprocess.DEVNULL
    )
    return _cpu_seconds(run)


def _costs(corpus: Path, root: Path, copies: int) -> dict[str, float]:
    history, home = root / "claude" / "projects", Home(root / "beast")
    write_copies(corpus, history, copies)
    costs = {"cold report": _beast(root, "report")}
    with open_ledger(home) as connection:
        report = gather_report(connection, Context(home, Config()), home.reports, None, ())
        writing = partial(publish_evidence, connection, home, report)
        costs["  its evidence page"] = median(_cpu_seconds(writing) for _ in range(3))
    costs["all forensics"] = _beast(root, "forensics")
    costs["  with nothing new"] = _beast(root, "forensics")
    append_turn(history, 0)
    costs["replay after a new turn"] = _beast(root, "replay", "last")
    return costs


def _print_study_sized_samples(history: History) -> None:
    """Whole sessions, drawn until there are as many calls as the original study had."""
    random, sessions = np.random.default_rng(0), history.modes.session
    scores = []
    for _ in range(20):
        order = random.permutation(sessions.max() + 1)
        sizes = np.bincount(sessions)[order]
        is_drawn = np.isin(sessions, order[np.cumsum(sizes) - sizes < _STUDY_CALLS])
        tools = History(*(getattr(history, name)[is_drawn] for name in History.__match_args__)).tools
        scores.append(
            [
                [markov.score(tools, name, True, is_held_out).accuracy.rate for is_held_out in (False, True)]
                for name in markov.PREDICTORS
            ]
        )
    print(f"\nNext tool in 20 samples of about {_STUDY_CALLS:,} calls: mean in sample, mean held out")
    for name, (seen, unseen) in zip(markov.PREDICTORS, np.mean(scores, axis=0), strict=True):
        print(f"{name:<14}{seen:.0%}  {unseen:.0%}")


def _print_savings(root: Path) -> None:
    command = [sys.executable, "-m", "beast_ledger", "forensics", "--json"]
    found = json.loads(subprocess.check_output(command, env=scratch_environment(root)))
    print(f"Share of tokens in {found['sessions']} sessions of {found['tool_calls']:,} calls")
    amounts = {
        f"net saving at {each['recovery']:.0%} recovery": each["net"]
        for each in found["what_if"]["scenarios"]
    }
    for name, each in (amounts | {"all in the windows": found["what_if"]["ceiling"]}).items():
        print(f"{name:<28}{each['share']:.3%} ({each['share_low']:.3%} to {each['share_high']:.3%})")
    print()


def _print_labelled(history: History, labels: Path) -> None:
    with labels.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["spiral"] in ("yes", "unsure")]
    spirals = [np.flatnonzero(np.isin(history.tool_call_id, row["spiral_call_ids"].split())) for row in rows]
    spans = np.unique(np.concatenate([np.arange(calls[0], calls[-1] + 1) for calls in spirals]))
    share = history.tokens[spans].sum() / history.tokens.sum()
    caught = sum(history.is_stuck[calls].any() for calls in spirals)
    print(f"\n{len(spirals)} labelled spirals span {share:.1%} of the calls' tokens; {caught} are stuck.")
    triggers = find_triggers(history, forensic_health(history))
    print(f"{sum(triggers[calls].any() for calls in spirals)} hold an intervention point of any kind.")
    owns = (np.flatnonzero(history.session_id == history.session_id[calls[0]]) for calls in spirals)
    places = [
        (calls[0] - own[0]) / len(own) for calls, own in zip(spirals, owns, strict=True) if len(own) >= 100
    ]
    print(
        f"{sum(each > 2 / 3 for each in places)} of the {len(places)} in big sessions are in the last third."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of Claude Code transcripts")
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--labels", type=Path, help="a CSV with `spiral` and `spiral_call_ids` columns")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        # The copies have other ids. This also leaves bytecode cached, as an install does.
        original = Path(scratch, "original")
        _beast(original, "refresh", str(options.corpus))
        _beast(original, "report")
        _beast(original, "forensics")
        _print_savings(original)
        with open_ledger(Home(original / "beast")) as connection:
            history = load_history(connection)
        one, many = (_costs(options.corpus, Path(scratch, f"{n}"), n) for n in (1, options.copies))
        print(f"CPU seconds, and their ratio to the cold report, at 1 and {options.copies} copies")
        for name in one:
            cells = (f"{each[name]:7.2f} s {each[name] / each['cold report']:6.3f}" for each in (one, many))
            print(f"{name:<24}", *cells, f"  grows {many[name] / one[name]:.1f}x")
    _print_study_sized_samples(history)
    if options.labels:
        _print_labelled(history, options.labels)


if __name__ == "__main__":
    main()
