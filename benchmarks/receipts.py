"""Makes the receipt of every branch of a corpus, and gives the precision of each kind from its labels."""

import argparse
import csv
import os
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from duckdb import DuckDBPyConnection

from beast_ledger.models.receipt.model import Finding, Receipt
from beast_ledger.pipelines.core.config import Config
from beast_ledger.pipelines.core.context import Context, RefreshRequest
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.features.receipt.gather import make_receipt, work_on_branch
from beast_ledger.pipelines.refresh import refresh
from beast_ledger.pipelines.warehouse.reader import open_ledger
from training.corpus import SHARED, sources

LABELS = Path(__file__).parents[1] / "training" / "labels" / "receipts.csv"
MOST_READ = 30


def receipts(context: Context, connection: DuckDBPyConnection) -> Iterator[Receipt]:
    branches = connection.execute(
        """select distinct project, git_branch from tool_calls inner join sessions using (session_id)
        where git_branch is not null and project is not null order by all"""
    ).fetchall()
    for project, branch in branches:
        yield make_receipt(context, connection, work_on_branch(connection, os.getcwd(), branch, project))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*", help="of transcripts; by default, the corpus's")
    parser.add_argument("--set-aside", action="store_true", help="the owners that nothing was tuned on")
    parser.add_argument("--home", type=Path, help="keep the ledger here, to read the findings' calls")
    parser.add_argument("--unread", action="store_true", help="list the sampled findings that have no label")
    options = parser.parse_args()
    labels = {
        row["flag_id"]: row["is_right"] == "yes" for row in csv.DictReader(LABELS.read_text().splitlines())
    }
    with tempfile.TemporaryDirectory() as scratch:
        context = Context(Home(options.home or Path(scratch)), Config())
        refresh(context, RefreshRequest(tuple(options.folders or sources(SHARED, options.set_aside))))
        with open_ledger(context.home) as connection:
            made = list(receipts(context, connection))
    print(f"{len(made)} branches: {dict(Counter(each.verdict for each in made))}")
    found: dict[str, dict[str, Finding]] = defaultdict(dict)
    for each in (finding for receipt in made for finding in receipt.findings + receipt.notes):
        found[each.kind][each.flag_id] = each
    for kind, own in sorted(found.items()):
        sample = sorted(own)[:MOST_READ]  # An id is a hash, so this is a random sample.
        read = [labels[key] for key in sample if key in labels]
        print(f"{kind}: {len(own)} found, {sum(read)} right of {len(read)} read")
        for each in (own[key] for key in sample if options.unread and key not in labels):
            print(f"  {each.flag_id} {each.turn_id} {each.tool_call_id} {each.evidence}")


if __name__ == "__main__":
    main()
