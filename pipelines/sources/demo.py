"""Writes the demo's transcripts into a side home of its own."""

from datetime import date, timedelta

from beast_ledger.models.demo.history import make_history
from beast_ledger.pipelines.core.home import Home, Side, write_private


def write_demo(parent: Home, seed: int) -> Home:
    """Files that are already right stay untouched, so a second run on one day has nothing to read."""
    home = parent.side_home("demo")
    folder = home.root / "transcripts"
    home.mark_as_side(Side([folder], is_synthetic=True))
    history = make_history(seed, date.today() - timedelta(1))
    wanted = {
        folder / f"{transcript.session_id}.jsonl": transcript.text() for transcript in history.transcripts
    }
    for path in set(folder.glob("*.jsonl")) - wanted.keys():
        path.unlink(missing_ok=True)
    for path, text in wanted.items():
        if not path.exists() or path.read_bytes() != text.encode():
            write_private(path, text)
    return home
