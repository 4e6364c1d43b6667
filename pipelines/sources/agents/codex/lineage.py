"""Tells whose rows a rollout holds. A fork or a subagent may open with a copy of its parent's."""

from typing import NamedTuple

from beast_ledger.pipelines.sources.agents.codex.rows import Item, created_us


class Thread(NamedTuple):
    id: str
    is_subagent: bool = False
    parent_id: str | None = None


def _thread_of(thread_id: str, meta: Item) -> Thread:
    source = meta.source if isinstance(meta.source, dict) else {}
    origin = source.get("subagent")
    spawn = origin.get("thread_spawn") if isinstance(origin, dict) else None
    spawner = spawn.get("parent_thread_id") if isinstance(spawn, dict) else None
    root = meta.session_id if meta.session_id != thread_id else None
    parent = root or meta.parent_thread_id or (spawner[:256] if isinstance(spawner, str) else None)
    return Thread(thread_id, "subagent" in source or "internal" in source, parent)


class Lineage:
    def __init__(self, thread_id: str, meta: Item) -> None:
        self.meta = meta
        self._threads = [_thread_of(thread_id, meta)]  # The file's own, then each one that it copies.
        self._index = 0
        if meta.forked_from_id and meta.subagent_history_start_ordinal is None and not meta.history_base:
            self._threads.append(Thread(meta.forked_from_id))
            self._index = 1

    def add(self, thread_id: str, meta: Item) -> None:
        if thread_id != self._threads[0].id:
            self._threads = [each for each in self._threads if each.id != thread_id][:64]
            self._threads.append(_thread_of(thread_id, meta))
            self._index = len(self._threads) - 1

    def start_turn(self, turn_id: str | None) -> None:
        """A turn is that of the newest thread that existed when it began."""
        if began := created_us(turn_id):
            while self._index and (created_us(self._threads[self._index - 1].id) or began + 1) <= began:
                self._index -= 1

    def end_copy(self) -> None:
        self._index = max(0, self._index - 1)

    @property
    def is_in_copy(self) -> bool:
        return self._index > 0

    @property
    def is_fork(self) -> bool:
        """Whether a person forked it, which makes it a session of its own."""
        return len(self._threads) > 1 and not self._threads[0].is_subagent

    @property
    def root_id(self) -> str:
        return self._threads[-1].id

    @property
    def session_id(self) -> str:
        last = self._threads[-1]
        return next((each.id for each in self._threads if not each.is_subagent), last.parent_id or last.id)

    @property
    def agent_id(self) -> str | None:
        thread = self._threads[self._index]
        return thread.id if thread.is_subagent else None
