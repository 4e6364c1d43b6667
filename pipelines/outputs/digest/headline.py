"""The digest's optional first line, by a model that is sent only the day's figures."""

import re

from beast_ledger.models.text.clipping import digest as fingerprint
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.llm.interface import REQUEST_FAULTS, ModelError, Request
from beast_ledger.pipelines.outputs.digest.gather import gather_digest
from beast_ledger.pipelines.warehouse.exclusions import open_shareable
from beast_ledger.reports.digest import Digest, activity_lines, scores_table
from beast_ledger.reports.shared.text import one_line

STREAM = "digests"
_SYSTEM = """\
You write the headline of a daily digest about a coding agent's conduct, for its user.
The message holds the day's figures. A leak is a lapse, and ranges are 95% intervals. Write one plain \
sentence of at most 30 words on what matters most. Use only numbers that are in the message. Call \
something better or worse only where the table says "clearly"."""
_SCHEMA: dict[str, object] = {
    "type": "object",
    "properties": {"headline": {"type": "string"}},
    "required": ["headline"],
    "additionalProperties": False,
}
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_MARKUP = re.compile(r"[\[\]<>*`\\]|\w+://\S*")


def add_headline(context: Context, digest: Digest, why_not: str | None) -> None:
    """The same figures are never paid for twice."""
    if why_off := _why_off(context):
        digest.why_stats_only = why_off
        return
    with open_shareable(context) as connection:
        shared = gather_digest(context, connection, digest.day)
    if shared.is_idle:
        digest.why_stats_only = "the day's work was in excluded projects."
        return
    message = "\n".join([f"Day: {shared.day}", scores_table(shared), *activity_lines(shared)])
    key = fingerprint(message)
    kept = {row.body.get("key"): row.body.get("headline") for row in journal.read(context.home, STREAM)}
    if key in kept:
        digest.headline, digest.lm_status = kept[key], "ok"
        return
    if why_not:
        digest.why_stats_only = why_not
        return
    try:
        digest.headline, digest.lm_status = _ask(context, message), "ok"
        journal.append(context.home, STREAM, journal.new_row("headline", key=key, headline=digest.headline))
    except ModelError as error:
        digest.lm_status = "malformed" if error.fault in REQUEST_FAULTS else "unavailable"
        digest.why_stats_only = str(error)


def _why_off(context: Context) -> str | None:
    if not context.config.digest.headline:
        return "`digest.headline` is off in config.yaml."
    if context.home.side:
        return "a model is asked only about your own ledger."
    return None if context.config.judge.enabled else "no model is turned on (`beast judge enable`)."


def _ask(context: Context, message: str) -> str:
    from beast_ledger.pipelines.llm.calls import ask_within_budget

    request = Request(context.config.digest.model, _SYSTEM, message, _SCHEMA, 600, "low")
    answer = ask_within_budget(context, "digest", request, context.config.judge.timeout_seconds)
    headline = one_line(_MARKUP.sub("", answer["headline"][:2_000]), 300)
    if not headline:
        raise ModelError("malformed", "the headline is empty")
    if invented := set(_NUMBER.findall(headline)) - set(_NUMBER.findall(message)):
        raise ModelError("unfounded", f"{min(invented)} is not among the day's figures")
    return headline
