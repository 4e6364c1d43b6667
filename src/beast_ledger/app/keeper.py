"""Keeps the ledger fresh while the app runs, and works out beforehand what is too slow for a page."""

import time
from collections.abc import Mapping, Sequence
from threading import Event, Thread
from typing import Any, NamedTuple

from beast_ledger.app.reading import Reading
from beast_ledger.models.lessons.lesson import Lesson
from beast_ledger.models.receipt.model import Receipt
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.failures import explain
from beast_ledger.pipelines.features.browse.advice import gather_advice
from beast_ledger.pipelines.features.browse.today import Branch, recent_receipts
from beast_ledger.pipelines.features.changes.gather import Scope, changes_over_time
from beast_ledger.pipelines.features.guards.effects import effects
from beast_ledger.pipelines.features.guards.store import all_guards
from beast_ledger.pipelines.features.lessons.finding import all_lessons
from beast_ledger.pipelines.outputs.republish import republish
from beast_ledger.pipelines.refresh import refresh
from beast_ledger.pipelines.warehouse.erasures import Erasures
from beast_ledger.pipelines.warehouse.reader import read_state
from beast_ledger.reports.browse.model import Advice
from beast_ledger.reports.changes.model import Change
from beast_ledger.reports.guards.model import Effect

_SHORTEST_REST_SECONDS = 3
_LONGEST_REST_SECONDS = 60
_REST_PER_WORK = 8
_STUDY_SECONDS = 600  # Days pass and branches are merged, with no new turn.
_QUIET_SECONDS = 1.5  # Marks come in runs, and one refresh takes them all.


class Insights(NamedTuple):
    erasures: str = ""  # What had been forgotten when these were worked out.
    changes: Sequence[Change] = ()
    advice: Sequence[Advice] = ()
    lessons: Sequence[Lesson] = ()
    effects: Mapping[str, Effect] = {}  # By guard.
    receipts: Mapping[Branch, Receipt] = {}


class Keeper:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self._insights = Insights()
        self.problem: str | None = None
        self._seen: object = None
        self._marked: list[dict[str, Any]] = []
        self._woken, self._stopped = Event(), Event()
        self._thread = Thread(target=self._run, daemon=True)

    @property
    def insights(self) -> Insights:
        """They may lag behind the ledger, but never quote what has since been forgotten."""
        is_current = self._insights.erasures == Erasures.of(self.reading.context.home).mark
        return self._insights if is_current else Insights()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Marks are carried into the ledger and the report before the app ends."""
        self._stopped.set()
        self._woken.set()
        self._thread.join()
        if self._marked:
            self.catch_up()
        self.reading.close()

    def note(self, flag: dict[str, Any]) -> None:
        self._marked.append(flag)
        self._woken.set()

    def catch_up(self) -> None:
        """A fault shows on every page, which goes on with the ledger as it is."""
        problem = None
        for work in (self._refresh, self._study):
            try:
                work()
            except Exception as error:
                problem = problem or explain(error)
        self.problem = problem

    def _refresh(self) -> None:
        marked = self._marked[:]
        context = self.reading.context = Context.of(self.reading.context.home)
        refresh(context)
        if marked:
            republish(context, marked)
            del self._marked[: len(marked)]

    def _study(self) -> None:
        context = self.reading.context
        guards = all_guards(context.home)
        state = (
            self.reading.stamp(),
            context.now() // _STUDY_SECONDS,
            context.home.is_installed,
            [each.as_data() for each in guards],
        )
        if self._stopped.is_set() or self._seen == state:
            return
        self.reading.warm()
        with self.reading.open() as connection:
            changes = changes_over_time(connection, Scope(context.today())).changes
            self._insights = Insights(
                read_state(connection).get("erasures", ""),
                sorted(changes, key=lambda change: change.day or context.today(), reverse=True),
                gather_advice(connection, context),
                all_lessons(context, connection),
                effects(connection, context.config, guards) if guards else {},
                recent_receipts(connection, context, self.insights.receipts),
            )
        self._seen = state

    def _run(self) -> None:
        rest: float = _SHORTEST_REST_SECONDS
        while True:
            self._woken.wait(rest)
            while self._woken.is_set():
                self._woken.clear()
                self._stopped.wait(_QUIET_SECONDS)
            if self._stopped.is_set():
                return
            started = time.monotonic()
            self.catch_up()
            worked = time.monotonic() - started
            rest = min(max(_SHORTEST_REST_SECONDS, _REST_PER_WORK * worked), _LONGEST_REST_SECONDS)
