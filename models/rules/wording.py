"""Brings the many wordings of a rule down to a few, and splits a sentence into its clauses."""

import re
from typing import NamedTuple

from beast_ledger.models.rules.compiling.sentences import CODE, SPAN
from beast_ledger.models.rules.compiling.vocabulary import FILE_ENDING

SUBJECT = (
    r"(?:(?:you|we|claude(?: code)?|(?:the |ai )?(?:agent|assistant)s?"
    r"|(?:this|the) (?:project|repo|repository|codebase)) )?"
)
ALWAYS = (
    rf"{SUBJECT}(?:(?:always|must|should|need to|have to|then|first|also|just|only"
    r"|(?:make sure|be sure|remember) (?:to|you)),? )*"
)
_FLAGS = r"(?:[ ]--?[A-Za-z][\w-]*)*"
# Commands and paths that are plain enough to be known without their backticks.
_BARE = re.compile(
    rf"""(?x){CODE.pattern}|\]\([^()]{{0,400}}\)
    |(?<![\w./-])(?P<quote>['"]?)(?P<bare>
      git\ (?:add|commit|push|pull|reset|stash|rebase|merge|checkout|restore|clean|status|diff){_FLAGS}
        (?:\ \.(?![\w/]))?
      |(?:npm|pnpm|yarn|bun)\ (?:run\ (?!(?:or|and|for|to|commands?|instead|before|after)\b)\w+(?:[:-]\w+)*
        |install|add|test|build|dev|start|lint|typecheck){_FLAGS}
      |(?:cargo\ (?:fmt|clippy|test|check|build)|go\ (?:test|vet|fmt|build)|ruff\ (?:check|format)
        |(?<=[Rr]un\ )make\ (?!sure)[a-z]+|pip3?\ install|uv\ (?:run(?:\ pytest)?|add|sync)|rm(?=\ -)){_FLAGS}
        (?:\ \./\.\.\.)?
      |--no-verify|\.env(?:\.\w+)?|(?:[\w.-]{{1,40}}/){{1,8}}(?![\w*])|(?:\*|[\w./-]{{1,80}}){FILE_ENDING}
    )(?P=quote)(?![\w/-]|\.\w)"""
)
_EMPHASIS = re.compile(
    r"\b(?:please|ever|directly|manually|by hand|yourself(?! as)|automatically|on your own|at all|locally"
    r"|strictly|absolutely|under any circumstances?|for any reason|(?:with )?no exceptions?|without exception"
    r"|proactively|(?:in|for) (?:this|the) (?:project|repo|repository|codebase|workspace|monorepo))\b"
)
_UNLESS_ASKED = re.compile(
    r""",?\ \(?(?:(?:unless|until|except\ (?:when|if))[ ]
        (?:(?:i|you|the\ user|user|they|it)(?:'m|'re|'s|\ am|\ are|\ is|\ has|\ have)?\ )?
        (?:(?:explicitly|specifically|expressly|been)\ )*
        (?:ask|request|tell|told|instruct|say|approve|direct|authori[sz]e)\w*
      |without\ (?:[\w']+\ ){0,4}?
        (?:permission|approval|confirmation|consent|asking|asked|told|request(?:ed)?|instruct\w+
          |authori[sz]ation|go-ahead|(?<=user\ )verification))
      \b(?:\ (?!or\b|and\b)[\w"'`][\w"'`-]*){0,10}\)?
      |(?:\ [-–—]{1,2}\ |—|[;,]\ )(?:always\ )?ask(?:\ (?:me|the\ user))?\ first""",
    re.VERBOSE,
)
_SPANS = rf"{SPAN}(?:(?:,? (?:or|and) |, | ?/ ?){SPAN})*"
_WORD = r"(?:(?!(?:or|and|if|when|before|after|for|in|on)\b)[a-z-]+ )"
_PARAPHRASES = {
    r"\bnever(?:,? never)+\b": "never",
    r"^((?:do not|don't|never) )(?:attempt|try) to ": r"\1",
    r"\b(?:do not|don't|never) (?:forget|fail) to ": "always ",
    r"^(?:only (.+?)|(.+?) only) (?:if|when) (?=(?:\w+ ){0,3}(?:ask|request|told|tell|instruct|say))": (
        r"never \1\2 unless "
    ),
    rf"^{ALWAYS}(?:ask|confirm|(?:double-)?check(?: in)?(?= with )"
    r"|(?:get|wait for) (?=.*(?:approval|permission|confirmation)))"
    r"(?: ?\b(?:me|the|user|with|for|my|explicit|approval|permission|confirmation|first)\b)* before (.+)": (
        r"never \1 unless asked"
    ),
    r"^(?:never|do not|don't) (commit|push)(?: code| changes)? "
    r"without (?:first )?running (.+?)(?: first)?$": r"run \2 before \1",
    rf"^{ALWAYS}stage [a-z ]+,? (?:not|instead of|rather than) (?:using )?({_SPANS})": r"never run \1",
    r"\bprior to\b": "before",
    r" from the (?:repo|repository|project) root\b": "",
    r"\b(?:re-?run|execute)\b": "run",
    r"\brun both ": "run ",
    rf"\bripgrep(?: \((?:rg|{SPAN})\))?": "rg",
    rf"({SPAN}) \(rg\)": r"\1",
    rf"\b(?:raw|bare|plain) (?={SPAN}|python|pip)": "",
    r" when committing(?=$|[;,])": "",
    rf"(run {_SPANS}) to (?:(?!if |when )[^,;]){{1,60}}(?= before )": r"\1",
    # These name a command twice: "the tests (`make test`)".
    rf"\b(run|start|or|and) {_WORD}{{1,4}}\(({SPAN}(?:, {SPAN})*)\)": r"\1 \2",
    rf"\brun {_WORD}{{1,4}}((?:before|after) [a-z ]+): ({SPAN})$": r"run \2 \1",
    r"(?<!start) (or|and|then) (?:run|use) (?=`)": r" \1 ",
    r"\b(run|use) (?:any )?(?:[a-z]+ ){0,2}(?:commands|operations|tools),? (?:like|such as) ": r"\1 ",
    rf"\bedit generated (?:files|code) (?:\((?:e\.g\.,? )?({_SPANS})\)|(?:like|such as) ({_SPANS}))": (
        r"edit \1\2"
    ),
}
_BREAK = re.compile(
    r" [-–—→]{1,2} |[—–]|; |(?<!run)(?<!use): | \(|\)(?:[,:]? |$)|(?<=`) (?=to )"
    r"|,? (?=because |since |as (?:it|this|they|these) |so (?:that|it|we|the) |which )"
    r"|, (?=(?:it|it's|they|this|i|i'll) "
    r"|(?:and )?(?:always |just |instead )?(?:use|edit|avoid|do not|don't|never) )"
    r"| (?=to (?:avoid|ensure|catch|keep|verify|prevent|make sure|confirm|check|maintain|validate|format"
    r"|fix|regenerate|update|auto-?\w+) )"
)


class Clause(NamedTuple):
    start: int
    end: int


def with_backticks(sentence: str) -> str:
    return _BARE.sub(lambda match: f"`{match['bare']}`" if match["bare"] else match[0], sentence)


def without_emphasis(words: str) -> str:
    return " ".join(_EMPHASIS.sub("", words).split()).replace(" ,", ",").replace(" )", ")").strip(" ,-–—")


def simplified(words: str) -> tuple[str, bool]:
    """Also tells whether the user can waive the rule by asking."""
    for pattern, replacement in _PARAPHRASES.items():
        words = re.sub(pattern, replacement, words)
    words, waivers = _UNLESS_ASKED.subn("", words)
    return words, bool(waivers)


def can_be_waived(lead: str) -> bool:
    return bool(_UNLESS_ASKED.search(lead))


def clauses_of(words: str) -> list[Clause]:
    edges = [0, *(edge for gap in _BREAK.finditer(words) for edge in gap.span()), len(words)]
    return [Clause(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]
