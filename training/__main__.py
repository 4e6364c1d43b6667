"""Refits every scorer from the corpus and its labels. The same inputs give the same weights."""

import argparse
from pathlib import Path

from training import claims, corrections
from training.corpus import SHARED, load_sessions


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=SHARED, help="holds `corpus` and `labels`")
    sessions = load_sessions(parser.parse_args().shared)
    print(f"Fitting on {len({session.owner for session in sessions})} owners.")
    claims.refit(sessions)
    corrections.refit(sessions)


if __name__ == "__main__":
    main()
