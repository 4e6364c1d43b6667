"""Measures the detectors on owners that they were not fitted on, and writes the figures into the docs."""

import argparse
from pathlib import Path

from benchmarks.accuracy import outcomes, tables
from benchmarks.accuracy.pages import PAGES, with_tables
from training.corpus import SHARED, load_sessions


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=SHARED, help="holds `corpus` and `labels`")
    shared = parser.parse_args().shared
    sessions = load_sessions(shared)
    aside = outcomes.of_set_aside_owners(shared)
    written = tables.of_set_aside(aside)
    left_out = outcomes.of_left_out_owners(sessions)
    everyone = aside.outcomes + left_out
    written |= {
        "pooled": tables.pooled(everyone),
        "calibration": tables.calibration(everyone),
        "judge": tables.judge(aside, everyone),
    }
    for page in PAGES:
        page.write_text(with_tables(page.read_text(encoding="utf-8"), written), encoding="utf-8")
    print(*written.values(), tables.by_owner(left_out, (tables.CLAIM, tables.CORRECTION)), sep="\n\n")


if __name__ == "__main__":
    main()
