"""Changes what the home's own files already hold, for an erasure or a stricter redaction."""

import json
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from beast_ledger.pipelines.core.home import Home, write_private
from beast_ledger.pipelines.core.locks import locked

_JOURNAL_LOCKS = ("spending.lock", "blocklist.lock", "proposals.lock", "marks.lock")


@contextmanager
def journal_locked(home: Home) -> Iterator[None]:
    with ExitStack() as held:
        for name in _JOURNAL_LOCKS:
            held.enter_context(locked(home.root / name))
        yield


def replace_start(path: Path, data: bytes, content: bytes) -> None:
    """Put the content in the place of the data that was read from an append-only file."""
    if content != data:
        with path.open("rb") as file:
            file.seek(len(data))
            content += file.read()  # What a hook has appended meanwhile.
        if content:
            write_private(path, content)
        else:
            path.unlink()


def delete_renderings(home: Home) -> None:
    """Reports and notebooks' outputs, which are made again on demand."""
    for path in (home.root / "notebooks").rglob("*.ipynb"):  # Jupyter's checkpoints too.
        _clear_outputs(path)
    if home.reports.is_dir():
        shutil.rmtree(home.reports)


def _clear_outputs(path: Path) -> None:
    """The cells are the user's own work, and stay. A file that is no notebook is left alone."""
    with suppress(ValueError, RecursionError, TypeError, KeyError, AttributeError):
        notebook = json.loads(path.read_bytes())
        if ran := [cell for cell in notebook["cells"] if cell.get("outputs")]:
            for cell in ran:
                cell.update(outputs=[], execution_count=None)
            write_private(path, json.dumps(notebook, indent=1) + "\n")
