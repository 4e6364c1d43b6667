"""The daily pass: finds new phrases in recent leaks, and logs the moves and uses that have come due."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from duckdb import DuckDBPyConnection

from beast_ledger import sql
from beast_ledger.hooks import files
from beast_ledger.models.blocklist import prompt, wording
from beast_ledger.models.blocklist.events import Event, phrase_id
from beast_ledger.models.blocklist.life_cycle import MOST_EXAMPLES, Blocklist
from beast_ledger.models.blocklist.mining import Cluster, Example, Miner
from beast_ledger.models.detectors.dimensions import STRUCTURAL
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.features.blocklist import log
from beast_ledger.pipelines.llm.interface import ModelError, Request
from beast_ledger.pipelines.warehouse.exclusions import open_shareable
from beast_ledger.pipelines.warehouse.reader import open_ledger
from beast_ledger.reports.blocklist.records import Outcome
from beast_ledger.reports.shared.text import one_line

_MOST_PROPOSED = 20


def run_promoter(context: Context, is_dry_run: bool = False) -> Outcome:
    """A dry run neither writes nor spends."""
    settings = context.config.blocklist
    with open_shareable(context) as connection:  # Even with no model, as a phrase goes to every project.
        examples, clean = _evidence(connection, context.now() - settings.days * 86_400, context.now())
    with open_ledger(context.home, context.config.timezone) as connection:
        outcome, proposed = Outcome(len(examples)), None
        if (
            context.config.judge.enabled
            and context.is_live
            and not is_dry_run
            and len(examples) >= settings.min_cluster_size
        ):
            try:
                proposed, outcome.method = _ask(context, examples), "haiku"
            except ModelError as error:
                outcome.model_problem = str(error)
        with log.changing_blocklist(context.home):
            blocklist, now = log.blocklist_with(context, connection), context.now()
            miner = Miner(examples, clean, settings.min_cluster_size)
            outcome.events = [*blocklist.unlogged, *_recurrences(blocklist, miner, now)]
            taken = set(blocklist.phrases)
            for cluster, about in _new_clusters(miner, proposed, outcome):
                taken.add(key := phrase_id(cluster.phrase, taken))
                details = {"phrase": cluster.phrase, "source": outcome.method, **_figures(cluster), **about}
                outcome.events.append(Event(now, "candidate_added", key, "promoter", details))
            if not is_dry_run:
                log.write_events(context.home, outcome.events)
                run = journal.new_row("promoter_run", has_model_failed=bool(outcome.model_problem))
                journal.append(context.home, log.STREAM, run)
                files.touch_marker(str(context.home.root), "blocklist_run")
    return outcome


def _evidence(
    connection: DuckDBPyConnection, since: float, now: float
) -> tuple[list[Example], dict[str, list[str]]]:
    window = {"since": since, "now": now}
    turns = connection.execute(sql.read("queries/blocklist/prose.sql"), window).fetchall()
    prose = {turn_id: wording.prose_of(text) for turn_id, text, _ in turns}
    examples = [
        Example(turn, session_id, at, dimension, wording.normalise(quote), prose.get(turn))
        for turn, session_id, at, dimension, quote in connection.execute(
            sql.read("queries/blocklist/examples.sql"), window
        ).fetchall()
    ]
    # A turn that no judge saw is not known to be clean. It stands in only where there is no other.
    judged = {turn_id for turn_id, _, is_judged in turns if is_judged}
    clean = {}
    for dimension in {example.dimension for example in examples}:
        others = prose.keys() - {example.turn for example in examples if example.dimension == dimension}
        known = others if dimension in STRUCTURAL else others & judged
        clean[dimension] = [prose[turn_id] for turn_id in known or others]
    return examples, clean


def _ask(context: Context, examples: list[Example]) -> list[dict[str, str]]:
    from beast_ledger.pipelines.llm.calls import ask_within_budget

    judge = context.config.judge
    message = prompt.message(examples, context.config.blocklist.max_quotes)
    effort = None if judge.effort == "none" else judge.effort
    request = Request(judge.model, prompt.SYSTEM, message, prompt.SCHEMA, 2_000, effort)
    return list(
        ask_within_budget(context, "blocklist", request, judge.timeout_seconds)["clusters"][:_MOST_PROPOSED]
    )


def _figures(cluster: Cluster) -> dict[str, Any]:
    return {
        "dim_primary": cluster.dimension,
        "dim_counts": cluster.dim_counts,
        "hits": len(cluster.turns),
        "examples": list(dict.fromkeys(example.quote for example in cluster.examples))[:MOST_EXAMPLES],
    }


def _recurrences(blocklist: Blocklist, miner: Miner, now: float) -> Iterator[Event]:
    """Known phrases take their examples first. One that silence retired returns on new evidence alone."""
    for phrase in blocklist.phrases.values():
        cluster = miner.explain(wording.normalise(phrase.phrase))
        since = phrase.status_at if phrase.status == "retired" else phrase.last_seen_at
        fresh = replace(cluster, examples=[example for example in cluster.examples if example.at > since])
        if phrase.status == "retired":
            if phrase.is_retired_by_hand or miner.objection(fresh):
                continue
            yield Event(now, "revived", phrase.id, "promoter", {"reason": "it is in newly flagged turns"})
        if fresh.examples:
            details = _figures(cluster) | {"new_examples_seen": len(fresh.turns)}
            if phrase.source == "manual":
                del details["dim_primary"]  # The user chose that.
            yield Event(now, "hits_updated", phrase.id, "promoter", details)


def _new_clusters(
    miner: Miner, proposed: list[dict[str, str]] | None, outcome: Outcome
) -> Iterator[tuple[Cluster, dict[str, str]]]:
    if proposed is None:
        yield from ((cluster, {"cluster_label": cluster.phrase}) for cluster in miner.search())
    for each in proposed or ():
        if isinstance(vetted := miner.vet(each["phrase"]), str):
            outcome.rejected[one_line(each["phrase"], wording.LONGEST)] = vetted
        else:
            label, rationale = one_line(each["label"], 80), one_line(each["rationale"], 300)
            yield vetted, {"cluster_label": label, "cluster_rationale": rationale}
