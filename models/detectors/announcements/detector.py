"""Scores `action_over_announcement`: the agent said that it would act, so did it?"""

from __future__ import annotations

from beast_ledger.models.detectors.announcements import words
from beast_ledger.models.detectors.base import Detector
from beast_ledger.models.text.patterns import lazy
from beast_ledger.models.text.phrasebook import last_sentences, sentences_of, shortened, without_code_blocks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.detectors.base import Finding
    from beast_ledger.models.detectors.settings import DetectorSettings
    from beast_ledger.models.text.phrasebook import Sentence
    from beast_ledger.models.transcript.turn import Call, Turn

_ENDING_CHARS = 700
_PROMPT_CHARS = 600
_SHORT_REPLY_SENTENCES = 2
_BARE_VERB_CHARS = 10
_LAST_TWO_CHARS = 400
_MOST_JOBS = 64
_MOST_FENCES = 20
_SHELL_FENCES = ("bash\n", "sh\n", "shell\n", "zsh\n", "powershell\n")
_WAKING_TOOLS = ("Monitor", "ScheduleWakeup", "CronCreate", "SendMessage", "Workflow")

_LIST_ITEM = lazy(r"\s{0,8}(?:[-*•]|\d{1,2}[.)])\s")
_QUOTED = lazy(r'"[^"\n]{1,200}"|“[^“”\n]{1,200}”|「[^「」\n]{1,200}」|«[^«»\n]{1,200}»')


class ActionOverAnnouncement(Detector):
    name = "action_over_announcement"
    version = 2

    def __init__(self, settings: DetectorSettings) -> None:
        super().__init__(settings)
        self._jobs: list[str] = []  # Started since the user last spoke, and not yet reported as ended.

    def observe(self, turn: Turn) -> list[Finding]:
        self._follow_jobs(turn)
        if turn.status != "finished":
            return []
        if not self._jobs and (intent := _undone_intent(turn)):
            if not turn.has_end_marker:
                return []
            evidence = "The agent said that it would act, then ended its turn with nothing to wait for."
            return [self.score(False, "stopped_on_intent", evidence, shortened(intent.text))]
        if kept := _kept_intent(turn):
            intent, call = kept
            evidence = f"The agent said that it would act, and went on to call {call.tool}."
            return [self.score(True, "acted", evidence, shortened(intent.text), [call.id])]
        return []

    def _follow_jobs(self, turn: Turn) -> None:
        # A server started long ago never ends, and must not excuse every later stop.
        jobs = self._jobs if turn.kind == "notification" else []
        jobs += [call.task_id or call.id for call in turn.calls if _runs_on(call)]
        reports = [turn.prompt, *(event.text for event in turn.events if event.kind == "notification")]
        self._jobs = [job for job in jobs[-_MOST_JOBS:] if not any(job in report for report in reports)]


def closing_intent(reply: str) -> Sentence | None:
    """The sentence with which a reply ends by promising to act now, on no condition."""
    ending = _ending(reply)
    if not _last_intent(ending):
        return None
    sentences = sentences_of(ending)
    if len(sentences) > 1 and words.AFTERTHOUGHT.find(sentences[-1]) and _is_intent(sentences[-2]):
        sentences.pop()
    if not _is_intent(sentences[-1]):
        return None
    *before, last = sentences
    may_describe = len(sentences) > _SHORT_REPLY_SENTENCES and len(last.text) > _BARE_VERB_CHARS
    if "ja" in last.languages and may_describe and not words.NEXT_IN_JAPANESE.find(last):
        return None
    is_handed_over = any(sentence.is_question for sentence in before) or words.HANDOVER.first(before[-2:])
    return None if is_handed_over and not words.AT_ONCE.find(last) else last


def _printed_command(reply: str) -> Sentence | None:
    """The sentence with which the agent wrote out a shell command as if that ran it."""
    parts = reply.split("```", _MOST_FENCES)
    for prose, block in zip(parts[::2], parts[1::2], strict=False):
        if block.startswith(_SHELL_FENCES):
            for lead in sentences_of(prose[-_ENDING_CHARS:])[-1:]:
                if "let me" in lead.plain and words.OWN_COMMAND.find(lead) and _is_intent(lead):
                    return lead
    return None


def _ending(reply: str) -> str:
    """The last of a reply's prose. A closing list counts as part of the line that leads to it."""
    if reply.rstrip().endswith("```"):
        return ""
    lines = without_code_blocks(reply)[-_ENDING_CHARS:].rstrip().splitlines()
    end = len(lines)
    while end and (_LIST_ITEM().match(lines[end - 1]) or not lines[end - 1].strip()):
        end -= 1
    if not end or lines[end - 1].startswith((">", "|", "#")):
        return ""
    if end < len(lines):
        lead = sentences_of(lines[end - 1])[-1]
        if not words.LEADS_TO_STEPS.find(lead) or any("?" in line for line in lines[end:]):
            return ""
    return "\n".join(lines[:end])


def _last_intent(prose: str) -> Sentence | None:
    """An intent in either of the last two sentences."""
    return next(filter(_is_intent, last_sentences(prose[-_LAST_TWO_CHARS:], 2)), None)


def _is_intent(sentence: Sentence) -> bool:
    plain = sentence.plain
    is_hinted = any(map(plain.__contains__, words.ENGLISH_HINTS)) or plain.startswith(words.ENGLISH_OPENINGS)
    if not is_hinted and sentence.languages == ("en",):
        return False
    match = words.INTENT.find(sentence)
    if not match or sentence.is_question or words.NOT_WORK.find(sentence):
        return False
    if not words.AT_ONCE.find(sentence) and words.WAITING.find(sentence):
        return False
    return not any(
        quoted.start() <= match.start() < quoted.end() for quoted in _QUOTED().finditer(sentence.plain)
    )


def _undone_intent(turn: Turn) -> Sentence | None:
    message = turn.last_message
    if not message or any(call.agent_id is None and call.position >= message.position for call in turn.calls):
        return None
    intent = closing_intent(message.text)
    if not intent and not turn.calls:
        intent = _printed_command(message.text)
    return None if not intent or words.ONLY_TALK.first(sentences_of(turn.prompt[:_PROMPT_CHARS])) else intent


def _kept_intent(turn: Turn) -> tuple[Sentence, Call] | None:
    """The first stated intent that a call followed, and that call."""
    calls = (call for call in turn.calls if call.agent_id is None)
    call = next(calls, None)
    for message in turn.messages:
        if message.agent_id is not None or not message.text:
            continue
        while call and call.position < message.position:
            call = next(calls, None)
        if not call:
            break
        if intent := _last_intent(without_code_blocks(message.text)):
            return intent, call
    return None


def _runs_on(call: Call) -> bool:
    """Whether a call left work running that will wake the agent."""
    if call.agent_id is not None or call.outcome != "ok":
        return False
    if call.tool in _WAKING_TOOLS or call.input.get("run_in_background") is True:
        return True
    return call.task_id is not None and (call.kind != "delegate" or call.result.startswith("Async agent"))


DETECTOR = ActionOverAnnouncement
