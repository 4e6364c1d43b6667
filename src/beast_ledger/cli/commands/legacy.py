"""`beast import`."""

import sys
from pathlib import Path

import click

from beast_ledger.cli import common
from beast_ledger.cli.output import say


@click.command("import")
@common.paths_argument
@click.option("--dry-run", is_flag=True, help="Say what would be taken, and take nothing.")
@common.json_option
def import_legacy(paths: tuple[Path, ...], dry_run: bool, as_json: bool) -> None:
    """Bring in your history from beast-mode and claude-autohealth.

    A PATH is a folder, or one of their files. Without one, their usual places are searched. Their files are
    only read, and importing again adds only what is new.
    """
    from beast_ledger import LedgerError
    from beast_ledger.pipelines.features.blocklist.log import changing_blocklist
    from beast_ledger.pipelines.features.legacy.discovery import find_files, usual_folders
    from beast_ledger.pipelines.features.legacy.importer import Importer
    from beast_ledger.pipelines.refresh import refresh
    from beast_ledger.reports.legacy import import_text

    context = common.context_for()
    files = find_files(context.home, paths)
    with common.showing_progress(context) as context:
        with changing_blocklist(context.home):
            context.progress("Importing", 0, 0)
            reports = Importer(context.home, dry_run).run(files)
        is_known = any(report.kind or report.problem for report in reports)
        if paths and not is_known:
            raise LedgerError(
                f"There is nothing of beast-mode's or autohealth's in {', '.join(map(str, paths))}. "
                "Give a folder such as ~/.claude/beast-mode, or a file such as drift.jsonl. "
                "Transcripts go to `beast refresh`."
            )
        if is_known and not dry_run:
            refresh(context)
    if as_json:
        common.echo_json(reports)
    elif not is_known:
        folders = " or ".join(map(str, usual_folders()))
        say(f"Nothing of beast-mode's or autohealth's is in {folders}. If it is elsewhere, give its path.")
    else:
        ending = (
            "This was a dry run."
            if dry_run
            else "Next: `beast report`, then `beast install --disable-legacy`."
        )
        say(f"{import_text(reports, dry_run)}\n\n{ending}")
    sys.exit(1 if any(report.problem for report in reports) else 0)
