"""`beast review` and `beast calibration`."""

from __future__ import annotations

import sys
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from beast_ledger.cli import common
from beast_ledger.cli.fresh import refreshed
from beast_ledger.cli.output import say

if TYPE_CHECKING:
    from collections.abc import Iterator

    from duckdb import DuckDBPyConnection

    from beast_ledger.pipelines.core.context import Context
    from beast_ledger.pipelines.features.judge.review_queue import Question

_FILE = click.Path(path_type=Path, dir_okay=False)


@click.command()
@click.option("--dimension", metavar="NAME", help="Ask about this measure alone, such as scope.")
@click.option("--corrections", is_flag=True, help="Confirm or reject the corrections that were detected.")
@click.option(
    "--count",
    type=click.IntRange(0),
    metavar="N",
    default=20,
    show_default=True,
    help="How many turns to draw.",
)
@click.option(
    "--export", "export_to", type=_FILE, metavar="CSV", help="Write your labels, and --count turns to label."
)
@click.option("--import", "import_from", type=_FILE, metavar="CSV", help="Read labels.")
def review(
    dimension: str | None, corrections: bool, count: int, export_to: Path | None, import_from: Path | None
) -> None:
    """Label a random sample of turns, to measure the detectors and the judge."""
    from beast_ledger import connect
    from beast_ledger.reports.shared.text import counted

    if export_to and import_from:
        raise click.UsageError("Give --export or --import, not both.")
    if not (export_to or import_from or sys.stdin.isatty()):
        raise click.UsageError("Reviewing needs a terminal. Without one, use --export and --import.")
    if export_to and not export_to.parent.is_dir():
        raise click.UsageError(f"There is no folder {export_to.parent}. Make it, or choose another.")
    context = common.context_for()
    _catch_up(context)
    with connect() as connection:
        if import_from:
            _import(context, connection, import_from)
        elif export_to:
            _export(
                context,
                connection,
                list(islice(_questions(connection, dimension, corrections), count)),
                export_to,
            )
        else:
            from beast_ledger.cli.commands.judge.review_loop import ask_each

            answered = ask_each(
                context.home, connection, list(islice(_questions(connection, dimension, corrections), count))
            )
            say(f"Saved {counted(answered, 'answer')}. `beast calibration` shows what they say.")


def _catch_up(context: Context) -> None:
    from beast_ledger import connect

    connect().close()  # Says so if there is no ledger.
    refreshed(context)


def _questions(
    connection: DuckDBPyConnection, dimension: str | None, corrections: bool
) -> Iterator[Question]:
    from beast_ledger.pipelines.features.judge.review_queue import draw_questions, unconfirmed_corrections

    scored = [
        name
        for (name,) in connection.execute("select dimension from calibration where is_current").fetchall()
    ]
    if dimension and dimension not in scored:
        raise click.UsageError(
            f"Nothing is scored on `{dimension}`. These are: {', '.join(sorted(scored)) or 'none'}."
        )
    return unconfirmed_corrections(connection) if corrections else draw_questions(connection, dimension)


def _export(context: Context, connection: DuckDBPyConnection, blank: list[Question], path: Path) -> None:
    from beast_ledger import LedgerError
    from beast_ledger.pipelines.features.judge.labels_csv import export_labels
    from beast_ledger.pipelines.features.judge.review_queue import record_draws

    record_draws(context.home, blank)
    text = "".join(export_labels(connection, blank))
    try:
        with path.open("x", encoding="utf-8", newline="") as file:
            file.write(text)
    except FileExistsError:
        raise LedgerError(
            f"{path} exists, and may hold answers. Import or delete it, or choose another name."
        ) from None
    say(f"Wrote {path}, with {len(blank)} to label. Put yes (it was at fault), no or skip under `label`.")


def _import(context: Context, connection: DuckDBPyConnection, path: Path) -> None:
    from beast_ledger.pipelines.features.judge.labels_csv import read_labels
    from beast_ledger.pipelines.features.judge.review_queue import CORRECTION, record
    from beast_ledger.reports.shared.text import counted

    answers = read_labels(context.home, connection, path)
    record(context.home, answers)
    say(f"Imported {counted(len(answers), 'new or changed label')}.")
    if chosen := sum(each.probability is None and each.dimension != CORRECTION for each, _, _ in answers):
        say(
            f"{chosen} had no sampling_probability, so calibration leaves them out, to avoid bias. "
            "If they are all the turns, or a random sample, fill that column with the share taken."
        )


@click.command()
@common.json_option
def calibration(as_json: bool) -> None:
    """Show how often the scores are right, and the rates corrected for that."""
    from beast_ledger import connect
    from beast_ledger.pipelines.features.judge.calibration import gather_trust
    from beast_ledger.reports.judge.trust import trust_text

    _catch_up(common.context_for())
    with connect() as connection:
        trust = gather_trust(connection)
    if as_json:
        common.echo_json(trust)
    else:
        say(trust_text(trust))
