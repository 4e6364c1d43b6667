"""The user's `constitution.md`: its text, its kept versions, and saving a new one."""

import os
from pathlib import Path

import beast_ledger
from beast_ledger import LedgerError
from beast_ledger.models.live import constitution
from beast_ledger.models.text.saved_text import decode, is_plain
from beast_ledger.pipelines.core.home import Home, write_private
from beast_ledger.pipelines.core.saved_yaml.reading import read_bytes

DEFAULT = Path(beast_ledger.__file__).with_name("integration") / "constitution.md"


def saved_bytes(home: Home) -> bytes:
    """The user's or, before they have one, the default."""
    path = home.main.constitution
    data = read_bytes(path if path.exists() else DEFAULT)
    if not is_plain(decode(data)):
        raise LedgerError(f"{path} is not text. Save it as plain text, in UTF-8.")
    return data


def current_text(home: Home) -> str:
    return constitution.normalise(saved_bytes(home))


def keep_version(home: Home, text: str) -> str:
    version = constitution.version_of(text)
    kept = home.main.constitutions / f"{version}.md"
    if not kept.exists():
        write_private(kept, text + "\n")
    return version


def save(home: Home, data: bytes) -> None:
    """Through a link, as to a dotfiles repository, and never without a copy of what it replaces."""
    keep_version(home, current_text(home))
    write_private(Path(os.path.realpath(home.main.constitution)), data)
    keep_version(home, constitution.normalise(data))
