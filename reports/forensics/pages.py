"""The forensic pages. Each is one file that needs no network."""

from __future__ import annotations

import base64
import hashlib
from typing import TYPE_CHECKING
from urllib.parse import quote

import msgspec
from markupsafe import Markup

from beast_ledger.models.detectors.settings import HEALTH_WEIGHTS
from beast_ledger.models.text.clipping import digest
from beast_ledger.models.transcript.projects import short_names
from beast_ledger.reports.forensics import wording
from beast_ledger.reports.forensics.timeline import FLAGS, KINDS, Replay
from beast_ledger.reports.shared.html import page_environment

if TYPE_CHECKING:
    from beast_ledger.reports.forensics.summary import Episode, Summary


def replay_path(session_id: str) -> str:
    """Within the folder of reports. Ids are untrusted, so an odd one is replaced by its checksum."""
    is_plain = len(session_id) <= 100 and session_id.isascii() and session_id.replace("-", "").isalnum()
    return f"replays/{session_id if is_plain else f'odd-{digest(session_id)}'}.html"


def render_replay(replay: Replay, is_synthetic: bool, program: str) -> str:
    """`program` runs `beast` on its home."""
    environment = page_environment()
    script = environment.get_template("replay.js").render()
    data = {
        "kinds": KINDS,
        "flags": FLAGS,
        "signals": list(HEALTH_WEIGHTS),
        "is_fitted": any(each.status == "fitted" for each in replay.profiles[:1]),
        "points": replay.points,
    }
    return environment.get_template("replay.html").render(
        replay=replay,
        is_synthetic=is_synthetic,
        program=program,
        wording=wording,
        # With no `<`, nothing in the data can end its element.
        data=Markup(msgspec.json.encode(data).replace(b"<", b"\\u003c").decode()),
        script=Markup(script),
        script_hash=Markup(base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()),
    )


def _episode_link(episode: Episode) -> str:
    return f"{replay_path(episode.session_id)}#call={quote(episode.episode_id, safe='')}"


def render_summary(summary: Summary) -> str:
    names = short_names([episode.project for episode in summary.episodes])
    template = page_environment().get_template("forensics.html")
    return template.render(summary=summary, wording=wording, project_names=names, link=_episode_link)
