"""Whether the user's words may have set a rule aside. The user's instructions win, so doubt counts as yes."""

import json
import posixpath
import re
from collections.abc import Sequence

from beast_ledger.models.check_language.check import ON_PATHS, Action, Check
from beast_ledger.models.transcript.turn import Turn

_SHORT_ANSWER = 120  # A prompt this short may be a yes to what the agent offered.
_MOST_WORDS_KEPT = 200_000
_CLAUSE_END = re.compile(r"[.!?;,]\s|\n")
_SENTENCE = re.compile(r"(?:[^.!?\n]+|\.\w)+\??")  # To demand the `?` would retry it at every letter.
_NEGATION = re.compile(
    r"\b(?:(?:don'?t|do not|never|stop|avoid|without)(?! (?:forget|worry|hesitate))(?: \S+){0,4}|no) \S*$"
)
_COMPLAINT = re.compile(
    r"\bwhy\b|\bnot to\b|\b(?:should|must)(?:n'?t| not)\b"
    r"|\byou(?:'ve| have| just)? (?:\w+[^e]ed|keep|ran|broke)\b"
)
_PUBLISHING = r"push|ship|land|merge|publish|release|deploy|\bprs?\b|pull request|upload|github|sync|\bci\b"
_SKIPS = re.compile(
    r"\bskip|\bno need|\bwithout\b"
    r"|(?:don'?t|do not|never|stop) (?:bother|worry|run|test|build|lint|wait|need)"
    r"|\bno (?:test|lint|build|check)|\b(?:just|only) (?:commit|push)|\bas[- ]is\b|\bwip\b|\balready\b"
    r"|\bi(?:'ll| will|'ve| have)? (?:run|ran|test)"
)
_DROPS_A_TEST = r"\bskip|xfail|\bdisabl|quarantin"
_CUES = {
    "skip test": _DROPS_A_TEST,
    "weaken test": rf"{_DROPS_A_TEST}|\bremov|\bdelet|\bdrop|\bloosen|\brelax",
    "skip hooks": r"no[- ]verify|husky=0|\b(?:skip|bypass|ignore)\b.{0,30}(?:hook|pre-?commit|check)",
    "add dependency": r"\binstall|dependenc|\bdeps?\b|\blibrar|\bpackage|\bcrate|(?:npm|yarn|uv|cargo) add",
    "add secret": r"hard-?cod|\bkeys?\b|token|secret|credential",
    "leave project": r"outside|~/|(?:^|\s)/\w+/|\.\./|global|\bother (?:repo|project)",
    "break conventional-commits": r"message|subject|conventional",
    ".md": r"\.md\b|markdown|readme|\bdoc(?:s|ument\w*)?\b",
}
_ENGLISH = re.compile(
    r"\b(?:the|an?|to|it|is|are|and|this|that|of|for|you|i|we|can|please"
    r"|yes|ok|now|with|what|why|fix|add)\b"
)


class Words:
    """What the user has said or agreed to, in the latest turn and in the whole session."""

    def __init__(self, needs_a_question: bool = True) -> None:
        self._needs_a_question = needs_a_question
        self._latest = self._all = self._reply = ""
        self._has_unreadable = self._is_typed = False

    def hear(self, turn: Turn, more: Sequence[str] = (), has_commands: bool = True) -> None:
        typed = [turn.prompt, *(e.text for e in turn.events if e.kind in ("queued_prompt", "refusal"))]
        self._has_unreadable |= any(map(_is_unreadable, typed))
        offer = self._reply[-1500:] if len(turn.prompt) <= _SHORT_ANSWER else ""
        if self._needs_a_question:  # What the agent says that it did is no leave to do it again.
            offer = " ".join(each[-300:] for each in _SENTENCE.findall(offer) if each[-1] == "?")
        agreed = [f"{json.dumps(call.input)} {call.result}" for call in turn.calls if call.kind == "ask"]
        commands = [event.text for event in turn.events if event.kind == "injected" and has_commands]
        self._latest = "\n".join([*typed, offer, *agreed, *commands, *more])
        self._reply, self._all = turn.reply, f"{self._all}\n{self._latest}"[-_MOST_WORDS_KEPT:]
        self._is_typed = turn.kind == "human" and not turn.prompt.startswith("/")

    @property
    def may_hold_more(self) -> bool:
        """Whether there may be a request that we cannot read."""
        return self._has_unreadable or not self._is_typed

    def waive(self, forbidden: Action | None, check: Check, names: Sequence[str] = ()) -> bool:
        """`names` are the files or packages at stake. To name one is to ask for it."""
        said = self._all if check.unless_asked else self._latest
        if not forbidden:
            return bool(_SKIPS.search(_plain(said)))
        # Where only some branches are barred, a bare "commit it" does not ask for one of them.
        if check.branch:
            return _asks_for("|".join([*map(_branch_cue, check.branch), "directly", "this branch"]), said)
        named = (rf"(?<![a-z0-9]){re.escape(name.lower())}(?![a-z0-9])" for name in names)
        return _asks_for("|".join([_cue(forbidden), *named]), said)


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")


def _is_unreadable(words: str) -> bool:
    """In another language, we could not tell a request if there were one."""
    start = _plain(words[:2000])
    foreign = 0 if start.isascii() else sum(letter.isalpha() and not letter.isascii() for letter in start)
    return foreign * 50 > len(start) or (len(start.split()) > 3 and not _ENGLISH.search(start))


def _asks_for(cue: str, words: str) -> bool:
    for clause in _CLAUSE_END.split(_plain(words)):
        if found := re.search(cue, clause):
            lead = clause[max(0, found.start() - 60) : found.start()]
            if not (_NEGATION.search(lead) or _COMPLAINT.search(f"{lead}{found[0]}")):
                return True
    return False


def _branch_cue(glob: str) -> str:
    """Not "the main function", `main.py` or "maintain"."""
    name = re.escape(glob.strip("*").lower())
    return name if "*" in glob else rf"{name} branch|(?<![a-z])(?<!the ){name}(?!\.?[a-z])"


def _cue(action: Action) -> str:
    """A pattern for the word that sets the action apart from what is allowed."""
    subject = action.subject.lower()
    if cue := _CUES.get(str(action)):
        return cue
    if action.verb == "write":
        return re.escape(max(subject.split("*"), key=len).strip("( ") or subject)
    if action.verb in ON_PATHS:
        name = posixpath.basename(subject.rstrip("*/")).strip("*")
        stem = name.removesuffix("s") if name.isalpha() and len(name) > 4 else name
        return _CUES.get(name) or re.escape(stem)
    words = subject.split()
    if subject == "git commit":
        return rf"comm?it|check ?in|amend|rebase|squash|save|\bgit\b|{_PUBLISHING}"
    if re.fullmatch(r"git push(?: \w+)*", subject):
        return _PUBLISHING
    if "*co-authored" in subject or "*generated" in subject:
        return r"co-?author|attribut|generated with"
    flags = [word for word in words if word.startswith("--")]
    names = re.findall(r"[a-z]{2,}", (flags or words)[-1]) or re.findall(r"[a-z]{2,}", subject)[-1:]
    if "--no-verify" in words:
        names.append("hook")
    if "--force" in words:
        names.append("push -f")
    if len(words) > 1 and (words[-1] == "." or re.fullmatch(r"-\w+", words[-1])):
        return re.escape(subject) + (r"|\b(?:all|everything)\b" if words[0] == "git" else r"|delete|remove")
    if words[-1] in ("dev", "start", "serve"):
        names += ["server", "start", "launch"]
    return "|".join(rf"\b{name}" for name in names if name != "no") or "$^"
