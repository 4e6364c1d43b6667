"""The labelled corpus, read by the product's own readers into the turns that detectors see."""

import csv
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from beast_ledger.models.transcript.turn import Turn
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.steps.scoring.replay import load_turns, plan_turns
from beast_ledger.pipelines.warehouse.reader import open_ledger
from benchmarks.measure import scratch_environment

HERE = Path(__file__).parent
SHARED = HERE.parent.parent / "shared"
SET_ASIDE = frozenset(
    line for line in (HERE / "set_aside.txt").read_text().splitlines() if not line.startswith("#")
)
Label = dict[str, str]  # A row of the labels, by column.


@dataclass(frozen=True)
class Session:
    owner: str
    is_wide: bool  # The rest were in view when the rules for structure were first written.
    turns: list[Turn]  # In order, labelled or not.
    labels: dict[str, Label]  # By turn id, for the turns that this session owns.


def sources(shared: Path, set_aside: bool) -> Iterator[Path]:
    for folder in sorted((shared / "corpus").glob("*/*+*")):
        is_labelled = folder.parent.name in ("claude-code", "wide")
        if is_labelled and (folder.name.partition("+")[0] in SET_ASIDE) == set_aside:
            yield folder


def read_labels(path: Path) -> dict[str, Label]:
    with path.open(encoding="utf-8", newline="") as file:
        return {row["turn_id"]: row for row in csv.DictReader(file)}


def load_sessions(shared: Path = SHARED, set_aside: bool = False) -> list[Session]:
    """The sessions of the owners that may be fitted on, or else of those set aside."""
    folders = list(sources(shared, set_aside))
    if not folders:
        raise SystemExit(f"There is no corpus in {shared}. Name the folder that holds `corpus` and `labels`.")
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "beast_ledger", "refresh", *map(str, folders)]
        subprocess.run(command, env=scratch_environment(Path(scratch)), stdout=subprocess.DEVNULL, check=True)
        return sessions_in(Home(Path(scratch) / "beast"), shared)


def sessions_in(home: Home, shared: Path = SHARED) -> list[Session]:
    labels = read_labels(shared / "labels" / "turns.csv") | read_labels(shared / "labels" / "wide.csv")
    sessions = []
    with open_ledger(home) as ledger:
        paths = dict(ledger.execute(_PATHS).fetchall())
        ledger.execute("create temp table pending as select session_id from sessions")
        for session_id, group in groupby(load_turns(ledger, plan_turns(ledger)), lambda pair: pair[0][0]):
            pairs = list(group)
            own = {turn.id: labels[turn.id] for plan, turn in pairs if plan.is_owned and turn.id in labels}
            corpus, source = Path(paths[session_id]).relative_to((shared / "corpus").resolve()).parts[:2]
            sessions.append(Session(source.partition("+")[0], corpus == "wide", [t for _, t in pairs], own))
    return sorted(sessions, key=lambda session: (session.owner, session.turns[0].id))


_PATHS = """select session_id, min(path)
    from internal.entries inner join internal.source_files using (source_id) group by session_id"""
