"""What differs on Windows, macOS and other builds of Python, as far as Linux can show it."""

import json
import os
import subprocess
import sys
import time

import pytest

from beast_ledger import LedgerError
from beast_ledger.hooks import background
from beast_ledger.hooks.repositories import project_of
from beast_ledger.integration import installer
from beast_ledger.integration.scopes import find_scope
from beast_ledger.pipelines.core.home import write_private
from beast_ledger.pipelines.llm.claude_cli import client_program
from beast_ledger.pipelines.llm.interface import ModelError
from beast_ledger.pipelines.warehouse.reader import unusable_ledger

# Libraries choose by platform themselves, so only our own modules find these missing.
WITHOUT_POSIX = """
import builtins, os, signal, sys, time, types

def without(module, names):
    kept = types.ModuleType(module.__name__)
    vars(kept).update({name: value for name, value in vars(module).items() if name not in names.split()})
    return kept

lesser = {
    "os": without(os, "fork forkpty posix_spawn setsid nice killpg getuid geteuid getgid getpgid fchmod "
        "chown mkfifo uname sysconf statvfs pread pwrite wait sched_getaffinity O_NONBLOCK O_NOFOLLOW "
        "O_CLOEXEC O_DIRECTORY"),
    "signal": without(signal, "SIGKILL SIGHUP SIGPIPE SIGALRM SIGCHLD SIGUSR1 SIGWINCH alarm setitimer"),
    "time": without(time, "tzset clock_gettime"),
    "sys": without(sys, ""),
    "msvcrt": types.SimpleNamespace(LK_NBLCK=2, locking=lambda *_: None),
}
lesser["sys"].platform = "win32"
real_import = builtins.__import__

def importing(name, where=None, *rest, **named):
    if (where or {}).get("__name__", "").startswith("beast_ledger"):
        if name in "fcntl pwd grp resource termios tty pty curses readline syslog posix".split():
            raise ModuleNotFoundError(name)
        if (package := name.partition(".")[0]) in lesser:
            return lesser[package]
    return real_import(name, where, *rest, **named)

builtins.__import__ = importing
"""
IMPORT_ALL = """
import importlib, pkgutil, beast_ledger
from unittest.mock import MagicMock
for slow in "altair anthropic dagster great_expectations mcp pandas scipy".split():
    lesser[slow] = MagicMock()
for module in pkgutil.walk_packages(beast_ledger.__path__, "beast_ledger."):
    if not module.name.endswith("__main__"):
        print(importlib.import_module(module.name).__name__)
"""


def test_every_module_imports_without_posix():
    done = subprocess.run([sys.executable, "-c", WITHOUT_POSIX + IMPORT_ALL], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert {"beast_ledger.hooks.files", "beast_ledger.cli.commands.judge.review_loop"} <= set(
        done.stdout.split()
    )


def test_a_hook_speaks_and_records_without_posix(hooks):
    launcher = hooks.home.launcher
    launcher.write_text(WITHOUT_POSIX + launcher.read_text())
    assert "Constitution" in hooks.fire("SessionStart", source="startup", cwd="C:\\Users\\José")
    assert [row["cwd"] for row in hooks.rows()] == ["C:\\Users\\José"]


@pytest.mark.skipif(os.name != "posix", reason="needs posix_spawn")
def test_background_work_starts_on_a_python_that_cannot_spawn_a_session(tmp_path, monkeypatch):
    def spawn(*arguments, setsid=False, **options):
        if setsid:
            raise NotImplementedError
        children.append(real_spawn(*arguments, **options))

    real_spawn, children = os.posix_spawn, []
    monkeypatch.setattr(os, "posix_spawn", spawn)
    (tmp_path / background.LAUNCHER).write_text("import os, sys; sys.exit(os.getpgrp() != os.getpid())")
    background.request_refresh(str(tmp_path))
    assert [os.waitpid(child, 0)[1] for child in children] == [0]


def test_a_file_that_is_held_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    def held(*_):
        raise PermissionError

    real_replace = os.replace
    monkeypatch.setattr(os, "replace", held)
    monkeypatch.setattr(time, "sleep", lambda _: monkeypatch.setattr(os, "replace", real_replace))
    write_private(tmp_path / "snapshot.json", "{}")
    assert json.loads((tmp_path / "snapshot.json").read_bytes()) == {}


def test_the_client_is_never_run_through_a_batch_file(tmp_path, monkeypatch):
    shim, program = (
        tmp_path / "claude.cmd",
        tmp_path / "node_modules/@anthropic-ai/claude-code/bin/claude.exe",
    )
    shim.touch(0o700)
    monkeypatch.setenv("CLAUDE_BIN", str(shim))
    with pytest.raises(ModelError, match="batch file"):
        client_program()
    write_private(program, "")
    assert client_program() == str(program)


def test_on_windows_the_hooks_are_not_installed_without_git_bash(ledger, monkeypatch):
    arguments = ledger.home, find_scope("user"), installer.Wishes()
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr("shutil.which", lambda _: None)
    monkeypatch.delenv("CLAUDE_CODE_GIT_BASH_PATH", raising=False)
    with pytest.raises(LedgerError, match="need Git Bash"):
        installer.plan_install(*arguments)
    monkeypatch.setenv("CLAUDE_CODE_GIT_BASH_PATH", "D:\\git\\bin\\bash.exe")
    assert installer.plan_install(*arguments)[0].is_changed


def test_a_drive_letters_case_makes_no_second_project():
    assert project_of("c:\\App") == project_of("C:\\App") == "C:\\App"


def test_a_ledger_that_another_program_holds_is_not_called_damaged(tmp_path):
    error = unusable_ledger(tmp_path, Exception('IO Error: Cannot open file "l": Sharing violation.'))
    assert type(error) is LedgerError
    assert "Close any program" in str(error)
