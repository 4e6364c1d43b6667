"""The /behavior-audit skill. Its last line is a digest of the rest, which tells it from a user's own."""

import shlex
import sys
from contextlib import suppress
from pathlib import Path

from beast_ledger.integration.scopes import Scope
from beast_ledger.models.text.clipping import digest
from beast_ledger.pipelines.core.home import Home, write_private

_SEAL = "<!-- Written by `beast install --skill`. Once you edit it, it is left alone. {} -->\n"


def _sealed(body: str) -> str:
    return body + _SEAL.format(digest(body))


def audit_steps(command: str) -> str:
    return (
        Path(__file__).with_name("behavior_audit.md").read_text(encoding="utf-8").replace("{beast}", command)
    )


class Skill:
    def __init__(self, home: Home, scope: Scope) -> None:
        self.path = scope.settings.parent / "skills" / "behavior-audit" / "SKILL.md"
        self._home = home

    def _found(self) -> str:
        try:
            return self.path.read_text(encoding="utf-8", errors="replace")
        except OSError:
            return ""

    def _text(self) -> str:
        program = shlex.join([Path(sys.executable).as_posix(), "-E", "-P", "-m", "beast_ledger"])
        command = f"BEAST_HOME={shlex.quote(self._home.root.as_posix())} {program}"
        return _sealed(audit_steps(command) + "\n")

    @property
    def is_ours(self) -> bool:
        found = self._found()
        return not self.path.is_symlink() and found == _sealed(found.rpartition("<!--")[0])

    @property
    def is_theirs(self) -> bool:
        return not self.is_ours and (self.path.exists() or self.path.is_symlink())

    @property
    def is_current(self) -> bool:
        return self._found() == self._text()

    def write(self) -> None:
        write_private(self.path, self._text())

    def remove(self) -> None:
        self.path.unlink()
        with suppress(OSError):  # A folder that holds anything else stays.
            self.path.parent.rmdir()
            self.path.parent.parent.rmdir()
