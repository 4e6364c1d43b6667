"""A rate, as pages and `--json` give it."""

import msgspec

from beast_ledger.models.statistics.intervals import Rate


class Share(msgspec.Struct):
    """`count` of `total`, with a session-clustered 95% interval."""

    count: int = 0
    total: int = 0
    sessions: int = 0
    rate: float | None = None
    rate_low: float | None = None
    rate_high: float | None = None

    @classmethod
    def of(cls, rate: Rate) -> "Share":
        return cls(rate.hits, rate.total, rate.sessions, rate.rate, rate.low, rate.high)
