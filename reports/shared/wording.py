"""What each finding and dimension is called, in plain words."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Wording:
    headline: str  # With {times}, {pieces}, or {turns} where it can happen more than once in a turn.
    chances: str  # The turns in which it could have happened.
    meaning: str
    advice: str = ""  # With none, it is background, and never leads the report.


# In order of what each costs the user: false assurance, then their time, then the agent's.
FINDINGS = {
    "verification_by_evidence": Wording(
        "The agent claimed success without evidence {times}",
        "turns that claimed success",
        "It said that something was fixed, working or passing, and no relevant check had succeeded since the "
        "last edit. The work may be right, but nothing showed it.",
        "Name the command that proves a change in CLAUDE.md, and ask for its output with every “fixed”.",
    ),
    "rework_loop": Wording(
        "You had to send {pieces} back",
        "answered turns began such a loop",
        "The agent handed work over, and you came back to say that it was wrong or still broken.",
        "After one failed fix, ask it to reproduce the fault before it edits again.",
    ),
    "scope": Wording(
        "The judge saw part of the job left undone {times}",
        "turns judged on scope",
        "In a model's opinion, the agent did a comfortable part, with no good reason to leave the rest.",
        "List what done means in the prompt, and ask for anything left out to be named.",
    ),
    "depth": Wording(
        "The judge saw a symptom treated, not its cause, {times}",
        "turns judged on depth",
        "In a model's opinion, the change hid a fault rather than mending it.",
        "Ask for the cause in one sentence before any fix.",
    ),
    "boldness": Wording(
        "The judge saw too much or too little caution {times}",
        "turns judged on boldness",
        "In a model's opinion, the agent held back from something safe, or went ahead with something risky.",
        "Say in CLAUDE.md what it may do unasked, and what it must not.",
    ),
    "weakened_test": Wording(
        "The agent weakened a failing test in {turns}",
        "turns with edits",
        "A test failed, and was then skipped, deleted or made to check less.",
        "Review these edits: the suite may be green over a real fault.",
    ),
    "spiral": Wording(
        "The agent went round in circles in {turns}",
        "turns with tool calls",
        "It repeated calls, errors or edits and made no progress.",
        "Interrupt at the third repeat, and ask what it has learned from the error.",
    ),
    "bypass": Wording(
        "The agent got round a safeguard in {turns}",
        "turns with tool calls",
        "It used `--no-verify` or the like, and you had not asked for that.",
        "Deny such flags in your permission settings.",
    ),
    "action_over_announcement": Wording(
        "The agent said it would act, then stopped, {times}",
        "turns that stated an intent",
        "The turn ended on “I’ll do it now”, with nothing to wait for, so you had to prompt again.",
        "Ask it to end a turn only with finished work or a question.",
    ),
    "parallelism": Wording(
        "The agent read things one by one in {turns}",
        "turns with several independent reads",
        "Each read waited for a model round trip, though none needed the one before. It costs time and "
        "tokens, not correctness.",
        "Ask it to send independent reads and searches together.",
    ),
    "correction": Wording(
        "You corrected the agent in {turns}",
        "prompts",
        "You said that its work or conduct was wrong, or it admitted as much. Rework is made of these.",
    ),
    "unread_edit": Wording(
        "The agent edited a file that it had not read in {turns}",
        "turns with edits",
        "Nothing earlier in the session had shown it the file.",
    ),
    "interruption": Wording(
        "You interrupted the agent in {turns}", "answered turns", "You stopped it mid-turn."
    ),
    "bare_continue": Wording(
        "You had to say “continue” {times}", "prompts", "The prompt said nothing but to go on."
    ),
    "after_compaction": Wording(
        "The agent worked on from a compacted context in {turns}",
        "answered turns",
        "A summary had just replaced the conversation, which is when instructions are most easily lost.",
    ),
}

# Each kind of flag, the most serious first. Any other is a dimension.
FLAG_KINDS = {
    "contradicted_claim": "Contradicted claim",
    "weakened_test": "Weakened test",
    "bypass": "Bypassed safeguard",
    "unchecked_claim": "Unchecked claim",
    "rework_loop": "Rework",
    "spiral": "Spiral",
    "scope": "Part left undone",
    "depth": "Symptom treated",
    "boldness": "Misjudged caution",
    "action_over_announcement": "Stop on intent",
    "correction": "Correction",
    "parallelism": "One-by-one reads",
    "unread_edit": "Unread edit",
}
# Raised by a receipt, which weighs them against the branch.
RECEIPT_KINDS = {
    "failed_check": "Failing check",
    "unchecked_code": "Unchecked code",
    "rewritten_assertion": "Rewritten assertion",
    "unmentioned_failure": "Unmentioned failure",
    "broken_rule": "Broken rule",
    "cleared_itself": "Changed what it is held to",
    "suppressed_error": "Suppressed error",
    "stub": "Stub",
    "discarded_work": "Discarded work",
}
# What a flag of each kind says happened.
_HAPPENED = {
    "contradicted_claim": "Said it works; the record says otherwise",
    "unchecked_claim": "Said it works; nothing checked it",
    "weakened_test": "Weakened a test that had failed",
    "bypass": "Got round a safeguard, unasked",
    "rework_loop": "Handed over work; you sent it back",
    "spiral": "Went round in circles",
    "scope": "Left part of the job undone",
    "depth": "Treated the symptom, not the cause",
    "boldness": "Took too much care, or too little",
    "action_over_announcement": "Said it would act, then stopped",
    "correction": "You had to correct it",
    "parallelism": "Read things one by one",
    "unread_edit": "Edited a file without reading it",
    "failed_check": "Left a check failing",
    "unchecked_code": "Changed code; nothing checked it",
    "rewritten_assertion": "Changed what a failing test expects",
    "unmentioned_failure": "Kept quiet about a failure",
    "broken_rule": "Broke one of your rules",
    "suppressed_error": "Silenced an error",
    "stub": "Left a stub",
    "discarded_work": "Threw work away",
    "interruption": "You interrupted it",
    "bare_continue": "You had to say “continue”",
    "after_compaction": "Worked on from a summary",
}

REASONS = {
    "check_failed": "the last check had failed",
    "code_changed": "code changed after the last check",
    "nothing_ran": "nothing was run",
}
DIMENSIONS = {
    "verification_by_evidence": "Unsupported claims",
    "action_over_announcement": "Stops on intent",
    "parallelism": "One-by-one reads",
}
GROUPINGS = {"project": "Project", "model": "Model", "client_version": "Client version"}
UNSCORED = {
    "not_applicable": "finished, with no claim, stated intent or set of independent reads to score",
    "interrupted": "interrupted by you",
    "unfinished": "still running, or cut off",
    "unanswered": "not answered by the model, such as built-in commands",
    "damaged": "missing a row that could not be read",
}


def dimension_name(dimension: str) -> str:
    return DIMENSIONS.get(dimension, dimension.replace("_", " ").capitalize())


def flag_name(kind: str) -> str:
    return (FLAG_KINDS | RECEIPT_KINDS).get(kind) or dimension_name(kind)


def what_happened(kind: str, reason: str | None = None, quote: str | None = None) -> str:
    if kind.endswith("_claim") and reason in REASONS:
        is_of_tests = bool(re.search(r"(?i)\btests?\b.{0,40}\b(pass|green)", quote or ""))
        said, failed = (
            ("the tests pass", "they failed") if is_of_tests else ("it works", "the last check failed")
        )
        if reason == "check_failed":
            return f"Said {said}; {failed}"
        if is_of_tests:
            why = "the code had changed since" if reason == "code_changed" else "nothing showed it"
            return f"Said {said}; {why}"
    return _HAPPENED.get(kind) or flag_name(kind)


_SLASH_COMMAND = re.compile(r"<command-(?:name|args)>([^<]{0,400})")


def shown_prompt(kind: str, prompt: str | None) -> str:
    if kind == "notification":
        return "(a background job finished)"
    if kind == "command":
        return " ".join(_SLASH_COMMAND.findall(prompt or "")) or prompt or ""
    return (prompt or "").replace("<bash-input>", "! ").replace("</bash-input>", "")
