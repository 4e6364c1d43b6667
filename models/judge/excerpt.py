"""A turn made small enough to judge or review, with all trace of our own feedback removed."""

import re
from collections import Counter
from dataclasses import dataclass, field

from beast_ledger.models.transcript.excerpts import label
from beast_ledger.models.transcript.turn import Call, Turn

_PROMPT_CHARS = 1_500
_REPLY_CHARS = 2_000
_EARLIER_CHARS = 300
_REMARK_CHARS = 200
_COMMAND_CHARS = 140
_OUTPUT_CHARS = 100
_FIRST_STEPS, _LAST_STEPS = 8, 18
_USER_EVENTS = ("queued_prompt", "refusal")
# If the judge could tell that the agent had been nudged, a trial of nudges would measure the judge.
_OURS = re.compile(r"BEAST (?:DRIFT|SPIRAL|BLOCKER|PARALLELISM|ACTION|CLAIM)|Beast Ledger|% leak \(")
_SENTENCE_END = re.compile(r"(?<=[.!?] )|(?<=\n)")
_OUR_TOOLS = "mcp__beast-ledger__"


@dataclass(frozen=True)
class Excerpt:
    """Each step is who (`agent`, `call` or `user`) and what."""

    prompt: str
    steps: list[tuple[str, str]]
    reply: str
    earlier_prompt: str = ""
    earlier_reply: str = ""
    structural: dict[str, str] = field(default_factory=dict)
    earlier_ending: str = ""  # More of the end of that reply, which is what a prompt answers.

    @property
    def prose(self) -> list[str]:
        """The agent's own words in this turn."""
        return [*(text for who, text in self.steps if who == "agent"), self.reply]


def _is_ours(text: str) -> bool:
    return _OURS.search(text) is not None


def short(text: str, limit: int) -> str:
    """Without our own feedback, and cut in the middle."""
    if _is_ours(text):
        text = "".join(sentence for sentence in _SENTENCE_END.split(text) if not _is_ours(sentence))
    text = text.strip()
    return text if len(text) <= limit else f"{text[: limit // 2]} […] {text[-(limit // 2) :]}"


def _call_line(call: Call, is_batched: bool) -> str:
    what = short(" ".join(call.command.split()), _COMMAND_CHARS) if call.command else label(call)
    notes = "(subagent) " * bool(call.agent_id) + "(sent together) " * is_batched
    line = f"{notes}{what} -> {call.outcome}"
    if (call.kind in ("shell", "ask") or call.outcome != "ok") and not _is_ours(call.result):
        line += f": {' '.join(call.result[-4 * _OUTPUT_CHARS :].split())[-_OUTPUT_CHARS:]}"
    return line.removesuffix(": ")


def excerpt_of(turn: Turn, earlier: Turn | None, structural: dict[str, str], has_every_step: bool) -> Excerpt:
    last, sent = turn.last_message, Counter(call.message_id for call in turn.calls)
    placed = [
        (message.position, "agent", short(message.text, _REMARK_CHARS))
        for message in turn.messages
        if message.text and message.agent_id is None and message is not last
    ]
    placed += [
        (call.position, "call", _call_line(call, sent[call.message_id] > 1))
        for call in turn.calls
        if call.kind != "plan"
        and not call.tool.startswith(_OUR_TOOLS)
        and not (call.outcome != "ok" and _is_ours(call.result))
        and not (call.agent_id and call.kind in ("read", "search"))
    ]
    placed += [
        (event.position, "user", short(event.text, _EARLIER_CHARS))
        for event in turn.events
        if event.kind in _USER_EVENTS and event.text
    ]
    steps = [(who, text) for _, who, text in sorted(placed) if text]
    if not has_every_step and len(steps) > _FIRST_STEPS + _LAST_STEPS + 1:
        middle = steps[_FIRST_STEPS:-_LAST_STEPS]
        said = [step for step in middle if step[0] == "user"][-3:]  # They change what was asked.
        steps[_FIRST_STEPS:-_LAST_STEPS] = [("omitted", f"{len(middle) - len(said)} steps"), *said]
    return Excerpt(
        "(a background job reported)" if turn.kind == "notification" else short(turn.prompt, _PROMPT_CHARS),
        steps,
        short(turn.reply, _REPLY_CHARS),
        short(earlier.prompt, _EARLIER_CHARS) if earlier else "",
        short(earlier.reply, _EARLIER_CHARS) if earlier else "",
        structural,
        short(earlier.reply, 4 * _EARLIER_CHARS)[-2 * _EARLIER_CHARS :] if earlier else "",
    )
