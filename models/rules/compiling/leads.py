"""What a heading, or the line over a list, makes of each item under it."""

import re

from beast_ledger.models.rules import wording
from beast_ledger.models.rules.compiling import bans, hedges, moments
from beast_ledger.models.rules.compiling.meanings import split_verb
from beast_ledger.models.rules.compiling.naming import Names
from beast_ledger.models.rules.compiling.sentences import plain
from beast_ledger.models.transcript.excerpts import word_set

_BAN = re.compile(
    r"\b(?:never|not|don'?ts?|avoid|forbidden|prohibit\w+|banned|blocked|disallowed|off-limits"
    r"|prohibitions|restricted(?= comm)|(?:protected|read-only)(?= (?:files|paths|dir))|ignore(?= the))\b"
)
_ASK_FIRST = re.compile(
    r"(?:always |must )?(?:ask|confirm|warn|check with|get (?=.*(?:approval|permission|confirm)))\b.{0,50}"
    r"\b(?:first|before(?: doing| running| executing| using| you)?)"
    r"|(?:(?:\w+ )?(?:commands|actions|operations) (?:that )?)?(?:requires?|requiring|needs?) (?:\w+ ){0,2}"
    r"(?:approval|permission|confirmation)(?: first)?"
)
_VERBS = {
    "edit": "edit",
    "modify": "edit",
    "touch": "edit",
    "change": "edit",
    **{verb: verb for verb in ("read", "commit", "delete", "create", "run", "use", "add", "include")},
    "execute": "run",
    "commands": "run",
    "edits": "edit",
    "ignore": "read",
    **dict.fromkeys(("protected", "read-only", "off-limits"), "edit"),
}
# A lead with any other word may be about something else, as "Do not worry about" is.
_IN_A_BAN = _VERBS.keys() | word_set(
    """you automated coding claude the agent agents ai must should do does what things to this these any of
    following actions files operations practices git destructive dangerous sensitive are is be executed used
    allowed permitted including and or access output contents directories folders paths permanently hard
    rules list patterns from running auto-running my usage completely critical important
    absolute strict will shall can allowed edited modified committed generated manually a boundaries items"""
)
_OPENS_EXAMPLES = re.compile(
    r"(?:never|do not|don't) (?:run|use|edit|modify|touch|commit) (?!.*\b(?:in|on|for|against|without)\b)"
    r"(?:.* (?:including|such as|like|especially)|(?:any of )?(?:these|the following) [^`]*"
    r"|any [^`]* commands)"
)
_NAMED_MOMENTS = {
    r"pre-?commit (?:check\w*|steps|requirements|validation|verification|workflow)": "before committing",
    r"(?:a )?commits? (?:is allowed )?only (?:when|if|after)": "before committing",
    r"pre-?push (?:check\w*|steps|requirements|validation|verification|workflow)": "before pushing",
    r"(?:pre-)?(?:pr|pull request) (?:checklist|requirements)": "before opening a pr",
    r"(?:validate|verify|check) (?:\w+ ){0,2}changes (?:with|by running|using)": "before finishing",
    r"(?:[\w ]+ \()?definition of done\)?"
    r"|done criteria|(?:task )?completion (?:checklist|criteria|requirements)"
    r"|(?:required|mandatory) (?:checks|validation|verification)"
    r"|(?:post-(?:edit|change|task)|pre-(?:submi\w+|handoff|completion)) \w+": "before finishing",
}
_NARROWS = re.compile(
    r"\b(?:for|in|on|not|never|one of|either|if|when|only|unless|except|optional\w*|may|can|ci|hooks?|runs"
    r"|consider|automatic\w*)\b"
)


def _words(lead: str) -> str:
    words = wording.without_emphasis(plain(lead[:200]).words)
    return re.sub(r"^(?:\d+[.)] )?(?:(?:critical|important|mandatory|required)?: )?", "", words)


def asks_first(lead: str) -> bool:
    return bool(_ASK_FIRST.fullmatch(_words(lead)))


def is_ban(lead: str) -> bool:
    """Whether it forbids each item under it, as "Never:" does."""
    words = re.sub(r" \((?!.*\b(?:if|when|only|except|unless|in|on|for)\b).*\)", "", _words(lead))
    words = wording.without_waiver(words)
    rest = re.findall(r"\w[\w'-]*|`", _BAN.sub("", words))
    is_mixed = re.search(r"\bdo'?s? (?:and|&|/) ?do|\bdo ?/", words)
    gives_examples = _OPENS_EXAMPLES.fullmatch(words) and not hedges.sets_a_scene(f"- {words}")
    is_plain = _BAN.search(words) and _IN_A_BAN.issuperset(rest) and not is_mixed
    return asks_first(lead) or bool(is_plain or gives_examples)


def is_trigger(lead: str) -> bool:
    """Whether it says when to do each item under it, as "Before committing:" does."""
    return bool(_moment_in(lead))


def _moment_in(lead: str) -> str:
    words = re.sub(r" \((?:required|mandatory)\)|\bin (?:this )?order\b|\bif any\b", "", _words(lead))
    if named := next((said for name, said in _NAMED_MOMENTS.items() if re.fullmatch(name, words)), None):
        return named
    words = re.sub(r"^(?:.*\. |if (?:you|an agent) \w+ (?:any )?code, )|\((?=.*\)$)|\)$", "", words)
    words = re.sub(
        r".*\b(?:not|never|don't) (finish|stop|commit|push) (?:until|unless)\b", r"before \1,", words
    )
    for _, rest in moments.splits(words, Names([])) if "`" not in words else ():
        start = re.search(rf"\b{moments.OPENING}", words)
        if start and not _NARROWS.search(rest):
            after = rest[len(words[: start.start()].rstrip(", ")) :].strip()
            return words[start.start() : len(words) - len(after)].strip(" ,:-–—")
    return ""


def completed(words: str, lead: str) -> str:
    """An item as a whole sentence."""
    if not is_ban(lead):
        is_whole = bans.NEVER.match(words) or re.search(
            r"\b(?:before|after|never|avoid)\b|^(?:if|when) ", words
        )
        verb = "read " * (words[:1] == "`" and bool(re.search(r"(?i)\bread\b", lead)))
        return words if is_whole else f"{_moment_in(lead)}, {verb}{words}"
    if bans.NEVER.match(words):
        return words
    verb = next((_VERBS[word] for word in re.findall(r"[\w-]+", _words(lead)) if word in _VERBS), "")
    words = re.sub(r"^[\w ]{1,30}: (?=`)", "", words)
    has_its_own = split_verb(words)[0] not in ("", "other", "build") and not re.match(r"\w+ed ", words)
    return f"never {words}" if has_its_own or not verb else f"never {verb} {words}"
