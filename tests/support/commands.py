"""Runs the `beast` command."""

import json
import subprocess
import sys

from click.testing import CliRunner

from beast_ledger.cli.app import beast as command_group

BEAST = [sys.executable, "-m", "beast_ledger"]


def beast(*arguments, code=0, **options):
    """In this process, which spares each test the imports. With no `code`, any will do."""
    result = CliRunner().invoke(command_group, list(map(str, arguments)), catch_exceptions=False, **options)
    assert code in (None, result.exit_code), result.output
    return result


def beast_json(*arguments, **options):
    return json.loads(beast(*arguments, "--json", **options).stdout)


def beast_process(*arguments, code=0, **options):
    done = subprocess.run(
        [*BEAST, *map(str, arguments)], capture_output=True, text=True, timeout=180, **options
    )
    assert done.returncode == code, done.stderr
    assert "Traceback" not in done.stderr
    return done
