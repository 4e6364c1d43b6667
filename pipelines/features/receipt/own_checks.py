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
from beast_ledger.models.transcript.excerpts import file_name
from beast_ledger.models.transcript.turn import Call
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.warehouse.reader import listed

STREAM = "receipts"
_LATEST = 200
# It would change things, never end, need a shell, or reach outside the checkout.
_NOT_TO_RUN = re.compile(
    rf"""(?x) ^-[uw]$ | [$*`;|&<>] | {re.escape(MASK)} | (?:^|=)(?:[/~]|\.\./|\w+://)
    | ^(?:sudo|ssh|docker|xargs|pre-commit|format|fmt)$
    | (?<![a-z])(?<!no-) (?:fix|write|watch|update|install|publish|deploy|clean|reset|prod(?:uction)?)
        (?![a-z]|(?:All)?=false)"""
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
    # Without its variables, a suite might reach the real database in place of a test's.
    program, *arguments = words = ["env"] * bool(effect.assigned) + [*effect.assigned, *effect.forms[0]]
    is_risky = any(map(_NOT_TO_RUN.search, [file_name(program), *arguments]))
    return (
        Command(kind, tuple(words), folder)
        if kind and folder is not None and not (is_unfit or is_risky)
        else None
    )


def usual_checks(
    connection: DuckDBPyConnection,
    nearby: list[str],
    roots: Sequence[str],
    top: Path | None,
    check_commands: tuple[str, ...],
) -> tuple[bool, list[Command]]:
    """Whether the project has checks, and of each kind the whole one that its sessions ran most."""
    ran = connection.execute(
        f"""select command, coalesce(cwd, '') from tool_calls
        where tool_kind = 'shell' and outcome != 'refused' and session_id in {listed(nearby)}
            and regexp_matches(command, 'test|spec|lint|build|check|tsc|mypy|ruff|vet|clippy|make|tox|\\./')
        order by called_at desc limit {_LATEST}"""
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
        return _by_user(command, "blocked"), f"{command.words[0]}: {error.strerror}."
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
    told = next((run.result for run in runs if run.result in ("empty", "blocked")), None)
    counts = next((run.counts for run in runs if run.counts), None)
    return _by_user(command, told or ("failed" if code else "passed"), counts), output


def _by_user(command: Command, result: str, counts: tuple[int, int, int] | None = None) -> LastCheck:
    passed, failed, skipped = counts or (None, None, None)
    return LastCheck(command.kind, str(command), result, passed, failed, skipped, False, [], "user")


def record_run(home: Home, check: LastCheck, fingerprints: list[str]) -> None:
    home.create()
    journal.append(home, STREAM, journal.new_row("check_run", check=asdict(check), trees=fingerprints))


def recorded_runs(home: Home) -> list[tuple[list[str], LastCheck]]:
    return [
        (row.body["trees"], LastCheck(**row.body["check"]))
        for row in journal.read(home, STREAM)
        if row.type == "check_run"
    ]
