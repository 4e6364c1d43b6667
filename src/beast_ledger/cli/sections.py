"""The commands, as `beast --help` groups them."""

import click

from beast_ledger.cli import (
    audit,
    blocklist,
    changes,
    digest,
    evolution,
    forensics,
    judge,
    ledger,
    legacy,
    live,
    pipeline,
    privacy,
    report,
    review,
    setup,
    trial,
)

SECTIONS: dict[str, list[click.Command]] = {
    "Your history": [
        report.report,
        report.demo,
        ledger.refresh,
        ledger.sql,
        ledger.status,
        legacy.import_legacy,
    ],
    "Live feedback": [
        setup.install,
        setup.uninstall,
        setup.doctor,
        live.why,
        live.switch,
        live.pause,
        live.resume,
        live.statusline,
        live.mcp,
    ],
    "Day by day, month by month": [digest.digest, blocklist.blocklist, evolution.evolve, evolution.proposals],
    "Where a session went wrong": forensics.COMMANDS,
    "Whether it follows your rules": audit.COMMANDS,
    "Whether it changed, and whether feedback helps": [*changes.COMMANDS, trial.trial],
    "How far to trust it": [judge.judge, review.review, review.calibration],
    "Your data": [privacy.export, privacy.forget, privacy.restore],
    "The pipeline": [pipeline.check, pipeline.dev],
}
