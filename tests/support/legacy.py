"""Files as beast-mode and claude-autohealth wrote them."""

import json


def ts(moment):
    return moment.isoformat(timespec="microseconds")


def audit(moment, session="old", leaks=(), version=None, **dims):
    row = {
        "ts": ts(moment),
        "session": session,
        "score": "N/A",
        "dims": dims,
        "leaks": list(leaks),
        "notes": "",
    }
    return row | ({"schema_version": version} if version else {})


def write_lines(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows))
    return path
