"""Two kinds of prompt that say nothing new: text that a program wrote, and a bare "continue".

The prompt hook imports this module, so it imports nothing.
"""

from __future__ import annotations

_FROM_AGENTS = ("<agent-message", "<cross-session-message", "<teammate-message")
_MACHINE_OPENINGS = (
    *_FROM_AGENTS,
    "<agent-notification>",
    "<bash-input>",
    "<bash-notification>",
    "<bash-stderr>",
    "<bash-stdout>",
    "<command-message>",
    "<command-name>",
    "<local-command-",
    "<task-notification>",
    "<user-prompt-submit-hook>",
    "[Cross-session idle notice]",
    "[Request interrupted by user",
    "API Error: ",
    "Another Claude session sent a message",
    "Base directory for this skill:",
    "Caveat: The messages below were generated",
    "Implement the following plan:",
    "Operation stopped by hook",
    "This session is being continued from a previous conversation",
    "Unknown skill: ",
    "Unknown slash command: ",
    "Your claude.ai usage limit has reset",
    "Your task is to create a detailed summary of the conversation",
)
_HOOK_EVENTS = ("Pre", "Post", "Session", "Stop", "Subagent", "Task", "Teammate", "UserPrompt")
# What follows the event's name when the client passes on a hook's output, as in "Stop hook feedback:".
_HOOK_REPORTS = (
    "hook additional context:",
    "hook blocking error",
    "hook error:",
    "hook feedback:",
    "hook stopped continuation",
    "hook success:",
    "operation blocked by hook",
)
_LONGEST_TAG = 60
_MOST_TAGS = 40

_LONGEST_CONTINUE = 80
_CONTINUES = """
    continue, contine, contiune, continu, cont, go on, carry on, keep going, keep on, keep at it,
    keep working, continue working, proceed, resume, don t stop, do not stop, finish, finish it,
    continúa, continua, continuar, continúe, sigue, siga, seguí, prosigue, prossiga, prosseguir, segue,
    continuez, continuer, poursuis, poursuivez, prosegui, vai avanti, weiter, mach weiter, weitermachen,
    weiter machen, fortfahren, fahre fort, fortsetzen, ga door, ga verder, doorgaan, fortsätt, fortsett,
    fortsæt, jatka, kontynuuj, dalej, pokračuj, devam, devam et, lanjut, lanjutkan, tiếp tục, tiếp,
    продолжай, продолжайте, продолжи, продолжить, продолжаем, дальше, продовжуй, продовжуйте, далі,
    继续, 繼續, 接着, 接着做, 继续做, 继续执行, 繼續執行, 続けて, 続き, 続きを, 続行, 続行して,
    つづけて, 続ける, 계속, 계속해, 계속 진행, 계속 진행해, 계속하세요, 이어서, 이어서 해,
    이어서 진행해, استمر, تابع, המשך, जारी रखो, ทำต่อ
"""
# Words that may stand beside one of those without adding anything.
_PADDING = """
    please, pls, plz, ok, okay, just, now, then, and, so, thanks, from where you left off, where you left off,
    with the task, the task, por favor, pode, s il te plaît, s il vous plaît, stp, svp, per favore, bitte,
    proszę, lütfen, пожалуйста, давай, будь ласка, 请, 請, 吧, 好的, 好, ください, 下さい, お願いします,
    お願い, 주세요, 줘
"""


def is_machine_text(text: str) -> bool:
    """Whether a prompt was written by the client, a hook or another program, and not by a person."""
    text = text.strip()
    if text.startswith(_MACHINE_OPENINGS) or text in ("Warmup", "Tool loaded."):
        return True
    event, _, rest = text[:200].partition(" ")
    return (event.startswith(_HOOK_EVENTS) and rest.startswith(_HOOK_REPORTS)) or _is_delivery(text)


def is_bare_continue(text: str) -> bool:
    """Whether a prompt only tells the agent to carry on. With a "yes" it answers a question instead."""
    if len(text) > _LONGEST_CONTINUE:
        return False
    rest, has_continue = _letters(text), False
    while rest:
        end = next((end for end in range(len(rest), 0, -1) if rest[:end] in _PHRASES), 0)
        if not end:
            return False
        has_continue = has_continue or _PHRASES[rest[:end]]
        rest = rest[end:]
    return has_continue


def _letters(text: str) -> str:
    """Spaces go too, because Chinese and Japanese have none to split on."""
    return "".join(filter(str.isalnum, text.lower()))


def without_envelopes(text: str) -> str:
    """The text less what programs wrapped in a tag of several words, such as `<ci-event>`. HTML's are one."""
    kept, rest = "", text
    for _ in range(_MOST_TAGS):
        before, mark, rest = rest.partition("<")
        name = rest[:_LONGEST_TAG].partition(">")[0].partition(" ")[0]
        _, closing, after = rest.partition(f"</{name}>") if "-" in name or "_" in name else ("", "", "")
        kept, rest = (kept + before, after) if closing else (kept + before + mark, rest)
        if not mark:
            break
    return kept + rest


def _is_delivery(text: str) -> bool:
    """Envelopes alone, or another agent's under one line that announces it."""
    if "</" not in text:
        return False
    heading, _, rest = text.partition("\n")
    is_announced = heading.rstrip().endswith(":") and rest.lstrip().startswith(_FROM_AGENTS)
    return is_announced or not without_envelopes(text).strip()


_PHRASES = {
    _letters(phrase): phrases is _CONTINUES
    for phrases in (_CONTINUES, _PADDING)
    for phrase in phrases.split(",")
}
