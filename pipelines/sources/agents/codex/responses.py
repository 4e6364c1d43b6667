"""Groups a rollout's items into the model's responses, and gives each its tokens."""

from operator import add

from beast_ledger.pipelines.sources.agents.codex import rows
from beast_ledger.pipelines.sources.entry import Entry
from beast_ledger.pipelines.sources.recorder import Recorder, Usage


class Responses:
    """A response ends where a tool answers or tokens are counted."""

    def __init__(self) -> None:
        self.model: str | None = None
        self.phase: str | None = None
        self.has_ended = False
        self._parts: list[Entry] = []
        self._usage: Usage | None = None
        self._early: Usage | None = None  # Some releases count a response before they write it.
        self._totals: object = None

    def add(self, part: Entry, phase: str | None = None) -> None:
        if self.has_ended:
            self._close(False)
        if not self._parts:
            self._usage, self._early = self._early, None
        self._parts.append(part)
        self.phase = phase

    def add_beside(self, first: Entry, part: Entry) -> None:
        """Put a call in the response that holds another, which may have ended."""
        if first.message_id is None:
            self._parts.append(part)
        else:
            part.message_id, part.model, part.stop_reason = first.message_id, first.model, first.stop_reason

    def count(self, info: rows.TokenInfo) -> None:
        last = info.last_token_usage
        if last is None or (info.total_token_usage or last) == self._totals:
            return  # The last count again, sent along with new rate limits.
        self._totals = info.total_token_usage or last
        cached, written = last.cached_input_tokens or 0, last.cache_write_input_tokens or 0
        uncached = max(0, (last.input_tokens or 0) - cached - written)
        usage = Usage(uncached, last.output_tokens or 0, cached, written)
        if self._parts and self._usage is None:
            self._usage = usage
        else:
            self._early = _sum(self._early, usage)
        self.has_ended = True

    def close(self, is_last: bool = False) -> None:
        if self._parts and self._early:
            self._usage, self._early = _sum(self._usage, self._early), None
        self._close(is_last)

    def _close(self, is_last: bool) -> None:
        # Calls may yet follow the last words in a file.
        has_stopped = self.phase == "final_answer" or (self.phase is None and (self.has_ended or not is_last))
        stop_reason = "end_turn" if has_stopped else "incomplete"
        Recorder.response(self._parts, self.model, stop_reason, self._usage or Usage())
        self._parts, self._usage, self.has_ended = [], None, False


def _sum(first: Usage | None, second: Usage) -> Usage:
    return Usage(*map(add, first or Usage(), second))
