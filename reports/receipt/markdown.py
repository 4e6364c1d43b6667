"""A receipt for a pull request. All that came from a transcript is in code spans, with no whole path."""

import re

from beast_ledger.models.receipt.model import Finding, Receipt
from beast_ledger.models.text.redaction import redact
from beast_ledger.reports.receipt.wording import closed, headline, outcome
from beast_ledger.reports.shared.markdown import code, table
from beast_ledger.reports.shared.text import counted
from beast_ledger.reports.shared.wording import flag_name

# The folders of an absolute path, whose names may hold spaces.
_FOLDERS = re.compile(
    r"""(?x) (?: (?<![\w./\\]) (?:file:/*|[A-Za-z]:|~)? | (?<=-[IL]) ) [/\\]{1,2}
    (?: [^\s/\\"'`]++ (?:\ [^\s/\\"'`:-][^\s/\\"'`:]*+){0,2} [/\\]++ )++"""
)
_HOME = re.compile(
    r"""(?i)(?<![\w.])(?:[a-z]:)?[/\\]+(?:home|Users)[/\\]+[^\s/\\"'`]+(?:(?: \w+){1,2}(?=[/\\]))?"""
)
_MOST_FILES = 50
_MOST_CLAIMS = 10


def receipt_markdown(receipt: Receipt, has_prompts: bool) -> str:
    def text(words: str) -> str:
        if receipt.project and len(top := receipt.project) > 1:
            words = words.replace(f"{top}/", "").replace(f"{top}\\", "").replace(top, ".")
        words = _FOLDERS.sub("…/", _HOME.sub("~", redact(words)))
        # A zero-width space, as some bots answer to a name even in code.
        return code(words.replace("`", "'").replace("@", "@\u200b"), 300)

    def held(title: str, findings: list[Finding]) -> list[str]:
        lines = (
            f"- **{flag_name(each.kind)}** (`{each.flag_id}`): {text(each.evidence)}" for each in findings
        )
        return [f"#### {title}", "\n".join(lines)] if findings else []

    def listing(title: str, lines: list[str]) -> list[str]:
        return [f"#### {title}", "\n".join(f"- {line}" for line in lines)] if lines else []

    about = [
        text(receipt.branch or "one session"),
        counted(len(receipt.session_ids), "session"),
        closed(receipt),
    ]
    parts = [f"### Receipt: {headline(receipt)}", ", ".join(filter(None, about))]
    parts += held("Findings", receipt.findings) + held("Notes", receipt.notes)
    parts += listing("Unknown", list(map(text, receipt.unknown)))
    if rows := [
        (
            each.kind,
            text(each.command),
            outcome(each),
            " ".join(map(text, each.changed_after[:5])) or "nothing",
        )
        for each in receipt.checks
    ]:
        parts += [
            "#### Checks",
            table(("Check", "Command", "Result", "Changed since"), rows, is_padded=False),
        ]
    parts += listing(
        "Claims",
        [
            f"{'✓' if each.is_supported else '✗'} {text(each.quote)}: {text(each.evidence)}"
            for each in receipt.claims[-_MOST_CLAIMS:]
        ],
    )
    parts += listing("Asked", [text(each.text) for each in receipt.requests if has_prompts])
    files = receipt.files_changed
    parts += listing(
        f"{counted(len(files), 'file')} changed",
        [*map(text, files[:_MOST_FILES]), *["…"] * bool(files[_MOST_FILES:])],
    )
    return "\n\n".join(parts) + "\n"
