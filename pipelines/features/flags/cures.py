"""Looks for a cause that dismissals share, and that one setting would remove."""

from collections import Counter

from duckdb import DuckDBPyConnection

from beast_ledger.pipelines.core.context import Context
from beast_ledger.reports.browse.flags import Cure

_FEWEST_DISMISSALS = 2


def find_cure(context: Context, connection: DuckDBPyConnection) -> Cure | None:
    """Claims that were dismissed after the same unknown command suggest that it is the project's check."""
    rows = connection.execute(
        """select verdict, unrecognised_commands from flags inner join handbacks using (turn_id)
        where dimension = 'verification_by_evidence' and len(unrecognised_commands) > 0"""
    ).fetchall()
    known = context.config.check_commands
    after = {
        verdict: [
            {each for each in commands if each.isprintable() and each not in known}
            for marked, commands in rows
            if marked == verdict
        ]
        for verdict in ("dismissed", "confirmed", None)
    }
    # A command that the user has also found wanting is no check.
    left = [commands.difference(*after["confirmed"]) for commands in after["dismissed"]]
    chosen: list[str] = []
    while counts := Counter(each for commands in left for each in sorted(commands)).most_common(1):
        command, count = counts[0]
        if count < _FEWEST_DISMISSALS:
            break
        chosen.append(command)
        left = [commands for commands in left if command not in commands]
    if not chosen:
        return None
    still_open = sum(not commands.isdisjoint(chosen) for commands in after[None])
    return Cure.of(chosen, known, len(after["dismissed"]) - len(left), still_open, str(context.home.config))
