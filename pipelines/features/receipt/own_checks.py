"""The project's own checks: which they are, running them for the user, and what such runs showed."""

import os
import re
import shlex
import subprocess
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from beast_ledger.models.reading.commands import Effect, effects_of
from beast_ledger.models.reading.results import runs_in
from beast_ledger.models.receipt.checks import KINDS
from beast_ledger.models.receipt.edits import relative
from beast_ledger.models.receipt.model import LastCheck
from beast_ledger.models.text.clipping import keep_result
from beast_ledger.models.text.redaction import MASK
from beast_ledger.models.transcript.turn import Call
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.warehouse.reader import listed

STREAM = "receipts"
_LATEST = 200
_NOT_TO_RUN = re.compile(
    rf"--fix|--write|--watch|--update|^-[uw]$|[$*`]|{re.escape(MASK)}|^(?:sudo|ssh|docker|format|fmt|install|publish|deploy)$"
)
_DECLARED = (
    ("package.json", r'"test"\s*:\s*"(?!echo)', "npm test"),
    ("Makefile", r"(?m)^test\s*:", "make test"),
    ("pyproject.toml", r"pytest", "pytest"),
    ("pytest.ini", "", "pytest"),
    ("Cargo.toml", "", "cargo test"),
    ("go.mod", "", "go test ./..."),
)


class Command(NamedTuple):
    kind: str
    words: tuple[str, ...]  # Run as they are, with no shell: they come from a transcript.
    folder: str = ""  # From the top of the checkout.

    def __str__(self) -> str:
        return f"cd {shlex.quote(self.folder)} && " * bool(self.folder) + shlex.join(self.words)


def _command(effect: Effect, cwd: str, roots: Sequence[str]) -> Command | None:
    kind = next((name for name, kinds in KINDS.items() if effect.kinds & set(kinds)), None)
    folder = relative(effect.folder or ".", cwd, roots)
    is_unfit = effect.picked or effect.left_out or effect.skips_tests or effect.is_remote or effect.heredoc
    if not kind or folder is None or is_unfit or any(map(_NOT_TO_RUN.search, effect.forms[0])):
        return None
    return Command(kind, tuple(effect.forms[0]), folder)


def usual_checks(
    connection: DuckDBPyConnection,
    nearby: list[str],
    roots: Sequence[str],
    top: Path | None,
    check_commands: tuple[str, ...],
) -> tuple[bool, list[Command]]:
    """Whether the project has checks, and of each kind the whole one that its sessions ran most."""
    ran = connection.execute(
        f"""select input ->> 'command', coalesce(cwd, '') from internal.entries
        where kind = 'call' and detail = 'shell' and session_id in {listed(nearby)} and input is not null
            and regexp_matches(input, 'test|spec|lint|build|check|tsc|mypy|ruff|vet|clippy|make|tox|\\./')
        order by position desc limit {_LATEST}"""
    ).fetchall()
    effects = [(effect, cwd) for line, cwd in ran for effect in effects_of(line or "", check_commands)]
    counts = Counter(filter(None, (_command(effect, cwd, roots) for effect, cwd in effects)))
    for name, sign, command in _DECLARED if top else ():
        with suppress(OSError):
            if top and re.search(sign, (top / name).read_text(encoding="utf-8", errors="replace")):
                counts.setdefault(Command("tests", tuple(command.split())), 0)
    best = [next((each for each, _ in counts.most_common() if each.kind == kind), None) for kind in KINDS]
    has_checks = any(best) or any(
        effect.kinds & {"test", "custom", "build", "types"} for effect, _ in effects
    )
    return has_checks, list(filter(None, best))


def run_check(command: Command, top: Path, check_commands: tuple[str, ...]) -> tuple[LastCheck, str]:
    """Also returns what it printed."""
    try:
        done = subprocess.run(
            command.words,
            cwd=top / command.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"CI": "1"},
        )
        output, code = done.stdout.decode(errors="replace"), done.returncode
    except OSError as error:
        return LastCheck(
            command.kind, str(command), "blocked", None, None, None, False, [], "user"
        ), f"{error.strerror}."
    text, digest, size = keep_result(f"Exit code {code}\n{output}" if code else output, "shell")
    typed: dict[str, object] = {"command": shlex.join(command.words)}
    call = Call(
        "",
        0,
        "",
        None,
        "Bash",
        "shell",
        typed,
        "",
        "failed" if code else "ok",
        text,
        digest,
        size,
        None,
        str(top),
    )
    runs = runs_in(call, check_commands)
    passed, failed, skipped = next((run.counts for run in runs if run.counts), None) or (None, None, None)
    result = "empty" if any(run.result == "empty" for run in runs) else "failed" if code else "passed"
    return LastCheck(command.kind, str(command), result, passed, failed, skipped, False, [], "user"), output


def record_run(home: Home, check: LastCheck, fingerprints: list[str]) -> None:
    home.create()
    journal.append(home, STREAM, journal.new_row("check_run", check=asdict(check), trees=fingerprints))


def recorded_runs(home: Home) -> list[tuple[list[str], LastCheck]]:
    return [
        (row.body["trees"], LastCheck(**row.body["check"]))
        for row in journal.read(home, STREAM)
        if row.type == "check_run"
    ]
