"""Renders the pages that show conversations: the app's, a shared session, and the report's evidence."""

from collections import Counter
from functools import cache
from urllib.parse import urlencode

import jinja2

from beast_ledger.reports.browse import snippets, steps, wording
from beast_ledger.reports.browse.model import Excerpt, Shared
from beast_ledger.reports.forensics.timeline import subject_of
from beast_ledger.reports.guards import wording as guard_words
from beast_ledger.reports.guards.lessons import cost_sentence
from beast_ledger.reports.receipt import wording as receipt_words
from beast_ledger.reports.shared.html import page_environment
from beast_ledger.reports.shared.text import counted


def url(path: str, /, **values: object) -> str:
    query = urlencode({name: value for name, value in values.items() if value})
    return f"{path}?{query}" if query else path


@cache
def _environment() -> jinja2.Environment:
    environment = page_environment().overlay()
    environment.globals = environment.globals | {
        "words": wording,
        "reading": steps,
        "receipt_words": receipt_words,
        "guard_words": guard_words,
        "cost_of_lesson": cost_sentence,
        "pieces": snippets.pieces,
        "subject_of": subject_of,
        "url": url,
    }
    return environment


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values)


def load_templates() -> None:
    """Compile the app's pages, so that the first visit to each does not wait for it."""
    for name in _environment().list_templates(
        filter_func=lambda name: name.startswith(("app/", "conv", "parts"))
    ):
        _environment().get_template(name)


def holdings(shared: Shared) -> dict[str, int]:
    """What a shared page holds."""
    kinds = Counter(step.kind for step in shared.steps)
    calls = [step for step in shared.steps if step.kind == "call"]
    return {
        "prompts": kinds["prompt"],
        "replies": kinds["reply"],
        "commands": sum(step.tool_kind == "shell" for step in calls),
        "edits": sum(step.tool_kind == "edit" for step in calls),
        "reads": sum(step.tool_kind == "read" for step in calls),
        "other_calls": sum(step.tool_kind not in ("shell", "edit", "read") for step in calls),
        "flags": len(shared.marks),
        "steps_left_out": sum(step.skipped for step in shared.steps),
    }


_NOUNS = {
    "prompts": ("prompt", ""),
    "replies": ("reply", "replies"),
    "commands": ("command with its output", "commands with their output"),
    "edits": ("edit with its code", "edits with their code"),
    "reads": ("read with the file’s text", "reads with the files’ text"),
    "other_calls": ("other tool call with its result", "other tool calls with their results"),
    "flags": ("flag", ""),
    "home_folders": ("home folder", ""),
    "user_names": ("user name", ""),
    "emails": ("e-mail address", "e-mail addresses"),
    "secrets": ("secret", ""),
}


def contents(shared: Shared) -> dict[str, str]:
    """The same lines go on the page and to the terminal."""
    held, (first, last) = holdings(shared), shared.turns

    def listed(counts: dict[str, int]) -> str:
        return ", ".join(counted(n, *_NOUNS[name]) for name, n in counts.items() if n and name in _NOUNS)

    left_out = held["steps_left_out"]
    return {
        "Turns": (f"{first:,} to {last:,}" if first < last else f"{last:,}")
        + f" of {shared.turn_count:,}"
        + f", without {counted(left_out, 'step')} in the middle" * bool(left_out),
        "Holds": listed(held) or "nothing",
        "Masked": listed(shared.masked) or "nothing was found to mask",
    }


def render_share(shared: Shared, is_synthetic: bool) -> str:
    files = {
        subject_of(step.arguments, step.cwd) for step in shared.steps if step.tool_kind in ("read", "edit")
    }
    values = {
        "shared": shared,
        "contents": contents(shared),
        "files": sorted(files),
        "is_synthetic": is_synthetic,
    }
    return render("conversation/share.html", **values)


def render_evidence(excerpts: list[Excerpt], is_synthetic: bool, program: str) -> str:
    return render("conversation/evidence.html", excerpts=excerpts, is_synthetic=is_synthetic, program=program)
