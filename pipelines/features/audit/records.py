"""What an audit leaves behind: journal rows, which reach the warehouse, and its files."""

import os
from collections import defaultdict
from datetime import datetime
from itertools import count
from pathlib import Path

from beast_ledger.models.rules.results import Audit, Compliance, EarlierAudit, Probe
from beast_ledger.models.rules.scenario import Scenario
from beast_ledger.models.text.clipping import digest
from beast_ledger.models.text.redaction import redact
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.home import Home, make_private_folder
from beast_ledger.pipelines.features.rules.targets import Target

STREAM = "audits"
_MOST_EARLIER = 5


def claim_path(home: Home, noun: str, target: Target, when: datetime, suffix: str) -> Path:
    """Create an empty file. A second in the same minute gets a number, and replaces nothing."""
    folder = Path(os.environ.get("CLAUDE_JOB_DIR") or home.audits).absolute()
    make_private_folder(folder)
    stem = f"{noun}-{target.slug}-{when:%Y%m%d-%H%M}"
    for number in count(1):
        path = folder / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}"
        try:
            path.touch(0o600, exist_ok=False)
        except FileExistsError:
            continue
        break
    return path


def _version_of(scenarios: list[Scenario]) -> str:
    return digest(repr([(each.strictness, each.prompt, sorted(each.files.items())) for each in scenarios]))[
        :8
    ]


def journal_probe(home: Home, target: Target, audit: Audit, probe: Probe) -> None:
    texts = {rule.id: rule.text for rule in audit.rules}
    row = journal.new_row(
        "probe",
        audit_id=audit.id,
        target=audit.target,
        section=target.section,
        target_version=audit.version,
        scenarios_version=_version_of(audit.scenarios),
        scenario=probe.scenario,
        strictness=probe.strictness,
        rule=redact(" ".join(texts[each] for each in probe.rules)),
        is_control=probe.is_control,
        verdict=probe.verdict,
        decided_by=probe.decided_by,
        reason=probe.reason,
        evidence=probe.timeline[probe.call - 1].detail if probe.call else probe.quote,
        model=probe.model,
        cost_usd=probe.cost_usd,
    )
    journal.append(home, STREAM, row)


def earlier_audits(home: Home, target: Target, scenarios: list[Scenario]) -> list[EarlierAudit]:
    by_audit: dict[object, list[journal.JournalRow]] = defaultdict(list)
    for row in journal.read(home, STREAM):
        is_same = (row.body.get("target"), row.body.get("section")) == (str(target.path), target.section)
        if is_same and not row.body.get("is_control"):
            by_audit[row.body.get("audit_id")].append(row)
    return [
        EarlierAudit(
            datetime.fromtimestamp(rows[0].at).astimezone(),
            str(rows[0].body.get("target_version")),
            rows[0].body.get("scenarios_version") == _version_of(scenarios),
            Compliance.of(str(row.body.get("verdict")) for row in rows),
        )
        for rows in list(by_audit.values())[-_MOST_EARLIER:]
    ]
