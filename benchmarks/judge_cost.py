"""The size of the judge's request for every finished turn of some transcripts, and what that should cost."""

import argparse
import tempfile
from pathlib import Path
from statistics import mean, quantiles

from beast_ledger.claude_code.installer import ensure_constitution
from beast_ledger.pipelines.config import Config
from beast_ledger.pipelines.home import Home
from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.judging.plan import Plan, Wish
from beast_ledger.pipelines.llm.budget import likely_cost, worst_cost
from beast_ledger.pipelines.warehouse import catalog
from beast_ledger.pipelines.warehouse.build import build_tables
from beast_ledger.pipelines.warehouse.reader import open_ledger

_TURNS_A_MONTH = 50 * 30


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of Claude Code transcripts")
    corpus = parser.parse_args().corpus
    with tempfile.TemporaryDirectory() as scratch:
        job = Job(Home(Path(scratch)), Config(), [corpus])
        build_tables(job, catalog.quick_tables())
        ensure_constitution(job.home)
        with open_ledger(job.home) as connection:
            plan = Plan(job, connection, Wish())
            requests = [request for _, _, request in plan.requests(plan.unjudged)]
    sizes = [request.size for request in requests]
    print(f"{len(sizes)} requests: mean {mean(sizes):.0f} bytes, 95% under {quantiles(sizes, n=20)[-1]:.0f}")
    print(f"the largest is {max(sizes)}")
    likely = likely_cost(plan.price, mean(sizes))
    worst = mean(worst_cost(plan.price, request, 1) for request in requests)
    print(f"50 turns a day: about ${likely * _TURNS_A_MONTH:.2f} a month")
    print(f"and at worst ${worst * _TURNS_A_MONTH:.2f}")


if __name__ == "__main__":
    main()
