"""Which turns the scorers are unsure of, how many of them may be sent, and what that should cost."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from duckdb import DuckDBPyConnection

from beast_ledger import sql
from beast_ledger.pipelines.core.config import Config, Price
from beast_ledger.pipelines.features.judge.wish import in_last
from beast_ledger.pipelines.llm.budget import likely_cost
from beast_ledger.pipelines.warehouse.reader import records, scalar
from beast_ledger.reports.report.model import JudgeOffer

MOST_SHARE = 1 / 3  # Of finished turns, ever.
USUAL_BYTES = 2_000  # For each turn of a full batch, as `benchmarks/judge_cost.py` measures it.
_OUTPUT_TOKENS = 80  # For each turn, thinking included. An assumption.


@dataclass
class Doubt:
    """One entry of a request: a turn, or words that the user typed during one."""

    turn_id: str
    session_id: str
    typed: str | None
    flags: list[dict[str, Any]] = field(default_factory=list)  # Those that the answer decides.

    @property
    def key(self) -> str:
        return self.turn_id if self.typed is None else str(self.flags[0]["subject_id"])

    @property
    def days_ago(self) -> int:
        return int(self.flags[0]["days_ago"])


def open_doubts(connection: DuckDBPyConnection) -> list[Doubt]:
    """The most uncertain first."""
    doubts: dict[str, Doubt] = {}
    for flag in records(connection, sql.read("queries/judge/uncertain_turns.sql")):
        is_typed = flag["correction_source"] in ("refusal", "mid_turn")
        doubt = Doubt(flag["turn_id"], flag["session_id"], (flag["quote"] or "") if is_typed else None)
        doubts.setdefault(flag["subject_id" if is_typed else "turn_id"], doubt).flags.append(flag)
    return list(doubts.values())


def within_share(
    connection: DuckDBPyConnection, doubts: Sequence[Doubt], sent: Collection[str], days: int | None = None
) -> list[Doubt]:
    """As many as keep the turns ever sent to a third of all turns, and to a third of those in the period."""
    room = min(_room(connection, sent, period) for period in {None, days})
    chosen, new = [], set[str]()
    for doubt in doubts:
        if days and not 0 <= doubt.days_ago < days:
            continue
        if doubt.turn_id not in sent and len(new) < room:
            new.add(doubt.turn_id)
        if doubt.turn_id in sent or doubt.turn_id in new:
            chosen.append(doubt)
    return chosen


def _room(connection: DuckDBPyConnection, sent: Collection[str], days: int | None) -> int:
    turns = f"from turns where {in_last(days)}"
    finished = scalar(connection, f"select count(*) {turns} and status = 'finished' and kind != 'shell'")
    known = connection.execute(f"select turn_id {turns}").fetchall() if sent else []
    return int(finished * MOST_SHARE + 1e-9) - sum(turn_id in sent for (turn_id,) in known)


def cost_to_decide(price: Price, turns: float, bytes_each: float = USUAL_BYTES) -> float:
    return turns * likely_cost(price, bytes_each, _OUTPUT_TOKENS)


def judge_offer(config: Config, connection: DuckDBPyConnection) -> JudgeOffer | None:
    """From counts alone, as the report has no time to build requests."""
    if config.judge.enabled:
        return None
    asked = connection.execute(
        "select distinct turn_id from internal.journal where type = 'asked'"
    ).fetchall()
    doubts = within_share(connection, open_doubts(connection), {turn_id for (turn_id,) in asked})
    price = config.budget.all_prices.get(config.judge.model)
    usd = cost_to_decide(price, len(doubts)) if price else None
    return JudgeOffer(len({doubt.turn_id for doubt in doubts}), usd, config.budget.monthly_usd)
