"""One rule as a user types it: in their own words, or in the check language."""

import re
from collections import defaultdict

from beast_ledger.models.check_language.check import VERBS, Check
from beast_ledger.models.rules.compiling.compiler import Setting, compile_rule

_LONGEST = 600
_KEYS = "forbid|instead|require|before|after|branch|in"
_SPELLED = re.compile(r"(?i)(?:forbid|require): ")
_NEXT_PART = re.compile(rf"(?i); ?(?=(?:{_KEYS}|unless[ _]asked)(?::|$|;))")
_NEXT_ACTION = re.compile(rf" or (?=(?:{'|'.join(VERBS)}) )")
_TEMPLATES: dict[str, dict[str, object]] = {
    r"\bbefore (?:\w+ ){0,2}commit": {"require": "run COMMAND", "before": "run git commit"},
    r"\bbefore (?:\w+ ){0,2}push": {"require": "run COMMAND", "before": "run git push"},
    r"\b(?:before (?:\w+ ){0,2}(?:stop|finish)|when (?:\S+ )?done)": {
        "require": "run COMMAND",
        "before": "stop",
    },
    r"\bbefore\b": {"require": "run COMMAND", "before": "run OTHER_COMMAND"},
    r"\b(?:after|whenever)\b": {"require": "run COMMAND", "after": "edit PATH"},
    r"\b(?:branch|main|master)\b": {"forbid": "run COMMAND", "branch": "BRANCH"},
    r"\b(?:instead|rather than|prefer)\b|^use\b.*\bnot\b": {
        "forbid": "run COMMAND",
        "instead": "run OTHER_COMMAND",
    },
    r"\b(?:commit|stage|check in)\b": {"forbid": "commit PATH"},
    r"\b(?:delete|remove)\b": {"forbid": "delete PATH"},
    r"\b(?:create|new files?)\b": {"forbid": "create PATH"},
    r"\b(?:edit|modify|touch|change|overwrite)\b": {"forbid": "edit PATH"},
    r"\b(?:read|open|look)\b": {"forbid": "read PATH"},
    r"\b(?:add|write|import|leave|comments?|hard-?code)\b": {"forbid": "write TEXT", "in": "PATH"},
}


def compile_sentence(text: str) -> tuple[Check, ...]:
    """Empty if it is not understood. Raises ValueError for a mistake in the check language itself."""
    text = " ".join(text.split())
    if _SPELLED.match(text):
        return (_spelled_check(text),)
    if len(text) > _LONGEST:
        return ()
    return compile_rule(text, Setting())


def template_for(text: str) -> dict[str, object]:
    """The nearest check, with what is to be filled in written in capitals."""
    said = text[:_LONGEST].lower()
    nearest = (template for cue, template in _TEMPLATES.items() if re.search(cue, said))
    return dict(next(nearest, {"forbid": "run COMMAND"}))


def _spelled_check(text: str) -> Check:
    data: dict[str, list[str]] = defaultdict(list)
    for part in _NEXT_PART.split(text.rstrip("; ")):
        key, _, value = (each.strip() for each in part.partition(":"))
        key = key.lower().replace(" ", "_")
        if key != "unless_asked":
            data[key] += value.split(" or ") if key in ("branch", "in") else _NEXT_ACTION.split(value)
        elif value.lower() != "false":
            data[key] = ["true"]
    return Check.from_data(data)
