"""A session's turns, from the end of its raw file, going back only as far as the evidence needs."""

from __future__ import annotations

import os
import time

from beast_ledger.hooks import files
from beast_ledger.hooks.calls import calls_in, is_same_call, response_text
from beast_ledger.hooks.run import RAW_FORMAT
from beast_ledger.models.text.clipping import PROSE_CHARS
from beast_ledger.models.transcript.turn import Call, Event, Message, Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from beast_ledger.hooks.files import Row
    from beast_ledger.hooks.run import HookRun

TAIL_BYTES = 192 * 1024
MOST_BYTES = 96 * 1024 * 1024
_TRANSCRIPT_BYTES = 8 * 1024 * 1024
_GROWTH = 8
_MOST_UNFINISHED = 50
_SECONDS = 1.5
_OF_LOOKS = b'"only_looks":true,"said":[]}'


class Record:
    def __init__(
        self, path: str, most_bytes: int, latest: Row | None = None, has_old_looks: bool = False
    ) -> None:
        """`latest` is the row of the hook that is running. Old looks are many, and seldom evidence."""
        fading = () if has_old_looks else (_OF_LOOKS,)
        rows = list(files.latest_rows(path, most_bytes, (b'{"v":%d,' % RAW_FORMAT,), fading))[::-1]
        self.is_cut = os.path.exists(path) and os.path.getsize(path) > most_bytes
        # The file is pruned after some idle days, and a fork has none of its parent's.
        is_continued = bool(rows) and rows[0].get("detail") in ("resume", "compact", "fork")
        self.knows_the_start = not (self.is_cut or is_continued)
        self.turns = [Turn("", 0, "human", "unfinished", "")]
        self._unfinished: list[Row] = []  # Calls that began, and have no result on record.
        self._position = 0
        self._seen: set[str] = set()
        if not self.knows_the_start:
            self.turns[0].events.append(Event("gap", 0, "", "", None))
        for row in [*rows, latest] if latest else rows:
            self._position += 1
            self._add(row, self.turns[-1])

    def _add(self, row: Row, turn: Turn) -> None:
        text, prompt_id, position = row.get("text") or "", row["prompt_id"] or "", self._position
        if row["event"] == "UserPromptSubmit":
            is_notice = text.lstrip().startswith("<task-notification>")
            if prompt_id and prompt_id == turn.id:
                turn.events.append(
                    Event("notification" if is_notice else "queued_prompt", position, "", text, None)
                )
            else:
                self.turns.append(
                    Turn(prompt_id, position, "notification" if is_notice else "human", "unfinished", text)
                )
        elif row["event"] == "PostToolBatch":
            calls = [call for call in calls_in(row, position) if call.id not in self._seen]
            self._seen.update(call.id for call in calls)
            for call in calls:
                self._finish(call, turn)
            turn.calls += calls
            self._position += len(row.get("calls", ()))
        elif row["event"] == "PreToolUse" and "intended" in row:
            self._unfinished = [*self._unfinished[-_MOST_UNFINISHED:], row["intended"]]
            turn.calls += calls_in(row | {"calls": [row["intended"]]}, position - 1)
        elif row["event"] == "Stop":
            # No hook sees a `!` command, which may have been the check. It leaves a turn with no prompt.
            if turn.id != prompt_id if self.has_the_prompt else not turn.calls:
                turn.events.append(Event("gap", position, "", "", None))
            turn.messages.append(Message(row["id"], position, None, text, 0))

    def _finish(self, call: Call, turn: Turn) -> None:
        if begun := next((each for each in self._unfinished if is_same_call(each, call)), None):
            self._unfinished.remove(begun)
            for index in range(len(turn.calls) - 1, -1, -1):
                if turn.calls[index].id == begun["id"]:
                    del turn.calls[index]
                    break

    @property
    def has_the_prompt(self) -> bool:
        return len(self.turns) > 1


def widening(run: HookRun, latest: Row | None = None, has_old_looks: bool = False) -> Iterator[Record]:
    """Ever longer records, until one has the whole file, or the next would take the hook too long."""
    size = TAIL_BYTES
    while size <= MOST_BYTES:
        started = time.time()
        yield (record := Record(run.path, size, latest, has_old_looks))
        growth = min(_GROWTH, os.path.getsize(run.path) / size) if record.is_cut else 0
        if not growth or time.time() + (time.time() - started) * growth > run.row["at"] + _SECONDS:
            return
        size *= _GROWTH


def whole_record(run: HookRun, latest: Row | None = None) -> Record:
    *_, record = widening(run, latest)
    return record


def with_expansion(run: HookRun, turns: list[Turn]) -> list[Turn]:
    """A slash command's own text may ask for an act, and only the transcript has it."""
    turn, path = turns[-1], run.text("transcript_path")
    if not (turn.prompt.startswith("/") and os.path.isfile(path)):
        return turns
    text = ""
    for row in files.latest_rows(path, _TRANSCRIPT_BYTES):
        if row.get("isMeta") and row.get("promptId") == turn.id and isinstance(row.get("message"), dict):
            text = response_text(row["message"].get("content"))  # The earliest is the command's.
    turn.events.append(Event("injected", turn.position, "", text[:PROSE_CHARS], None))
    return turns
