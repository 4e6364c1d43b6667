"""Tool calls as a hook sees them: made from a payload, kept in a raw row, and read back."""

from __future__ import annotations

from beast_ledger.hooks.run import HookRun, name_of, row_prefix
from beast_ledger.models.text.clipping import keep_input, keep_result
from beast_ledger.models.transcript import tools
from beast_ledger.models.transcript.turn import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.hooks.files import Row
    from beast_ledger.models.detectors.spirals.shapes import Alert
    from beast_ledger.models.detectors.spirals.steps import Step

_KEPT_FIELDS = ("id", "tool", "input", "input_digest", "outcome", "result", "result_digest", "result_chars")
_MOST_BYTES = 4 * 1024 * 1024
_IN_BACKGROUND = ("Command running in background with ID: ", "agentId: ")


def response_text(response: object) -> str:
    if not isinstance(response, list):
        return response if isinstance(response, str) else ""
    parts = []
    for block in response:
        kind, text = (block.get("type"), block.get("text")) if isinstance(block, dict) else ("text", block)
        if kind == "text" and isinstance(text, str):
            parts.append(text)
        elif kind in ("image", "document"):
            parts.append(f"[{kind}]")
    return "\n".join(parts)


def call_from_payload(run: HookRun, sent: Row, failed_ids: set[str]) -> Call:
    """A batch has no error flag. Calls that ran and failed had a hook of their own; the rest show in text."""
    call_id = name_of(sent.get("tool_use_id")) or run.row["id"]
    tool = name_of(sent.get("tool_name")) or "unknown"
    kind, arguments = tools.kind_of(tool), sent.get("tool_input")
    text = response_text(sent.get("tool_response"))
    outcome = sent.get("outcome") or (
        tools.error_outcome if call_id in failed_ids else tools.unflagged_outcome
    )(text)
    kept, input_digest = keep_input(arguments if isinstance(arguments, dict) else {})
    where = (call_id, 0, run.row["id"], run.agent_id)
    return Call(
        *where, tool, kind, kept, input_digest, outcome, *keep_result(text, kind), None, run.row["cwd"]
    )


def as_row(call: Call) -> Row:
    return {field: getattr(call, field) for field in _KEPT_FIELDS}


def is_same_call(intended: Row | None, call: Call) -> bool:
    """Gemini gives a call no id, so its adapter starts each with a digest of what was sent."""
    return intended is not None and intended["id"].partition("~")[0] == call.id.partition("~")[0]


def calls_in(batch: Row, position: int = 0) -> list[Call]:
    """The calls of a batch's raw row, numbered on from a position."""
    return [
        Call(
            **{field: kept[field] for field in _KEPT_FIELDS},
            position=position + number,
            message_id=batch["id"],
            agent_id=batch["agent_id"],
            kind=tools.kind_of(kept["tool"]),
            task_id=_task_id(kept),
            cwd=batch["cwd"],
        )
        for number, kept in enumerate(batch.get("calls", ()), 1)
    ]


def _task_id(kept: Row) -> str | None:
    if tools.kind_of(kept["tool"]) in ("shell", "delegate"):
        for lead in _IN_BACKGROUND:
            if words := kept["result"][:600].partition(lead)[2].split(None, 1):
                return str(words[0].rstrip("."))
    return None


def is_asked_for(run: HookRun, alert: Alert, steps: list[Step]) -> bool:
    """Whether the user asked for these repeats. Few batches alert, so only those read the prompt."""
    from beast_ledger.models.detectors.spirals.asked_repeats import is_request, was_asked_for

    typed = (row.get("text", "") for row in run.earlier_rows(_MOST_BYTES, row_prefix("UserPromptSubmit")))
    return was_asked_for(alert, steps, next(filter(is_request, typed), ""))


class Recent:
    """One agent's latest batches, folded from the tail of the session's raw file."""

    def __init__(self, run: HookRun, step_count: int) -> None:
        self.batches: list[Row] = []  # The oldest first.
        self.failed_ids: set[str] = set()
        self.seen_ids: set[str] = set()
        steps = []
        prefixes = (row_prefix(event, run.agent_id) for event in ("PostToolBatch", "PostToolUseFailure"))
        for row in run.earlier_rows(_MOST_BYTES, *prefixes):
            if row["event"] == "PostToolUseFailure":
                self.failed_ids.add(row["detail"])
                continue
            # Hooks that are installed twice record each batch twice.
            calls = [kept for kept in row.get("calls", ()) if kept["id"] not in self.seen_ids]
            if calls:
                self.seen_ids.update(kept["id"] for kept in calls)
                self.batches.insert(0, row)
                steps += [kept["step"] for kept in reversed(calls) if kept.get("step")]
                if len(steps) >= step_count:
                    break
        self.steps = steps[::-1]
        self.calls_since_alert: int | None = (
            self.batches[-1].get("calls_since_alert") if self.batches else None
        )

    def describe(self, call_ids: list[str], latest: Row) -> list[str]:
        """One line for each of these calls, as evidence."""
        from beast_ledger.models.transcript.excerpts import label

        calls = {call.id: call for batch in (*self.batches, latest) for call in calls_in(batch)}
        return [f"{label(calls[each])}: {calls[each].outcome} ({each})" for each in call_ids if each in calls]
