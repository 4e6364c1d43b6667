"""Brings the many wordings of a rule down to a few, and splits a sentence into its clauses."""

import re
from typing import NamedTuple

from beast_ledger.models.rules.compiling import hedges
from beast_ledger.models.rules.compiling.files import FILE_ENDING
from beast_ledger.models.rules.compiling.sentences import CODE, SPAN
from beast_ledger.models.rules.compiling.vocabulary import UNMISTAKABLE

SUBJECT = (
    r"(?:(?:you|we|claude(?: code)?|(?:(?:the|an?|all|every|each|ai|automated|coding) )*"
    r"(?:agent|assistant|contributor"
    r"|developer)s?(?: working)?|(?:this|the) (?:project|repo|repository|codebase)) )?"
)
ALWAYS = (
    rf"{SUBJECT}(?:(?:always|must|should|need to|have to|then|first|also|just|only|finally|at (?:a )?minimum"
    r"|(?:make sure|be sure|remember|ensure) (?:to|you(?: have)?)),? )*"
)
_FLAGS = r"(?:[ ]--?[A-Za-z][\w-]*)*"
_SUBCOMMAND = (
    r"(?:add|analyze|apply|audit|build|check|clean|clippy|compose|create|db|delete|deploy|destroy"
    r"|dev|down|downgrade|drop|fix|fmt|format"
    r"|generate|install|lint|merge|migrate|mod|pr|prune|publish|push|release|remove|reset|restart"
    r"|rm|start|sync"
    r"|system|test|tidy|typecheck|uninstall|up|update|upgrade|vet|volume)\b"
)
_PROGRAM = "|".join(map(re.escape, sorted(UNMISTAKABLE - {"git"} | {"go"})))
_NAME = r"(?!(?:or|and|for|to|the|commands?|instead|before|after|sure|when|not|in|it|an?)\b)\w+(?:[:-]\w+)*"
# Commands, paths and code that are plain enough to be known without their backticks.
_BARE = re.compile(
    rf"""(?x){CODE.pattern}|\]\([^()]{{0,400}}\)|\b(?:[Nn]ode|Next|Vue|Nuxt|React)\.js\b
    |(?<![\w./-])(?P<quote>['"]?)(?P<bare>
      git\ (?:add|commit|push|pull|reset|stash(?:\ (?:drop|clear|pop))?|rebase|merge|checkout|restore|clean
        |status|diff|revert|cherry-pick|branch(?=\ -)){_FLAGS}(?:\ \.(?![\w/]))?
      |(?:(?:npm|pnpm|yarn|bun|uv|poetry|mise)\ run\ {_NAME}|uv\ run|(?<=[Rr]un\ )(?:make|just)\ {_NAME}
        |(?:npx\ )?(?:{_PROGRAM})(?:(?:\ {_SUBCOMMAND}){{1,3}}(?::\w+)*|(?=\ --?[a-zA-Z]))){_FLAGS}
        (?:\ (?:\./\.\.\.|[/~*](?!\S)))?
      |--(?:no-verify|amend|force|legacy-peer-deps)|node_modules(?!/)
      |\.(?:env(?:\.[\w*]+)?|gitignore|DS_Store)|{FILE_ENDING}|(?:(?<=\()|(?<=,\ ))\.[a-z]{{1,4}}(?=[,)])
      |console\.(?:log|debug)(?:\(\))?|@ts-[a-z-]+|eslint-disable|(?:\#\ )?(?:type:\ ignore|noqa)
      |\.?\w+\(\)|as\ any|(?:it|test|describe)\.(?:only|skip)|debugger(?=\ statement)
      |(?:[\w.-]{{1,40}}/){{1,8}}(?:\*\*?|(?![\w*]))|[\w./*-]{{1,80}}{FILE_ENDING}
      |(?:src|apps?|lib|packages|\.github|prisma|public|\.)/[\w./-]{{0,80}}\w
    )(?P=quote)(?![\w/-]|\.\w)"""
)
_EMPHASIS = re.compile(
    r"(?:, )?\b(?:ever|under any circumstances?)\b,?|\b(?:please|directly|manually|by hand|yourself(?! as)"
    r"|automatically|on your own(?: initiative)?|at all(?: times)?|locally|autonomously|silently|immediately"
    r"|strictly|absolutely|for any reason|(?:with )?no exceptions?|without exception|no matter what"
    r"|on my behalf"
    r"|itself|here|simply|fully|thoroughly|proactively|successfully|in any (?:way|form|case)|by default"
    r"|(?:in|for) (?:this|the) (?:project|repo|repository|codebase|workspace|monorepo)(?! root))\b"
    r"|^(?:mandatory|important|critical|required|however|also|and|but|so)\b(?! (?:files|checks))"
)
_ASKING = (
    r"(?:ask\w*|request\w*|tells?|told|instruct\w*|says?|approv\w+|direct(?:s|ed|ion)|authori[sz]\w+|permi\w+"
    r"|confirm\w*|consent|go-ahead|sign-?off|discuss\w*|consult\w*|prompted|agree\w*|checking (?:in|with)"
    r"|(?<=explicitly )required|explicit(?=$| \()|(?<=user )(?:verification|review)|(?<=my )(?:review|ok))"
)
_BETWEEN = r"(?:(?!necessary|needed|required|or )[\w',-]+ ){0,6}?"
_UNLESS_ASKED = re.compile(
    r",? \(?(?:unless|until|except (?:when|if|on|with|at)|without"
    rf"|before(?= asking| getting)) {_BETWEEN}{_ASKING}"
    rf"\b(?: (?!(?:or|and) (?!{_ASKING}|similar|understands|acknowledges))[\w\"'`][\w\"'`-]*){{0,14}}\)?"
    r"|(?: [-–—]{1,2} |—|[;,] )(?:always )?(?:ask(?: me| the user)?(?: first)?$|wait for (?:\S+ ){0,4}"
    r"(?:approval|review|consent|confirmation).*)"
)
_NEVER = r"(?:never|do not|don't)"
_DONE_TO = r"(?:hand-)?(?:\w+ed|run|read|written|made)"
_PARAPHRASES = {
    r"^(?:under no circumstances?,?(?: (?:should|may|must) you)?|refrain from|stop(?= \w+ing )"
    r"|it is (?:forbidden|prohibited|not (?:allowed|permitted)) to)": "never",
    rf"\b({_NEVER} )(?:attempt|try) to ": r"\1",
    rf"\b(?:no|{_NEVER} (?:make|introduce)) (?:any )?(?:changes|edits|modifications) (?:to|in) "
    r"(?!(?:the )?ma)": "never edit ",
    r"^(?:hands off|(?:stay|keep) (?:out of|away from)) ": "never edit ",
    r"^stay off ": "never work on ",
    r"^(?:let (?:me|the user) (?:do |handle |run )?(?:the |all )?"
    r"|leave (?:the |all )?(?=\w+ to (?:me|the user)))"
    r"(commit|push)\w*(?: to (?:me|the user))?$": r"no \1 unless asked",
    r"^(?:stay|keep (?:all |your )?(?:edits|changes)|work only|operate) (?:inside|within) "
    r"(?=th\w+ (?:repo|project|workspace))": "never edit outside ",
    rf"^{ALWAYS}(?:only (?:edit|modify|change|touch)|(?:edit|modify) only"
    r"|keep (?:all |code )*(?:changes|edits))"
    r"(?: files| code)? (?:in|inside|within|under) ": "never edit files outside ",
    rf"^{ALWAYS}(?:put|place|add|create|keep) (?:all |any )?(?:new )?(?:unit |developer |project )?"
    r"(tests|test files|migrations|migration files|docs|documentation)"
    rf"(?: only)? (?:in|inside|under) ((?:the )?{SPAN}"
    r"(?: folder| directory)?)$": r"never create \1 outside \2",
    rf"\b{_NEVER} (?:forget|fail) to ": "always ",
    r"^(?:for|when) (?:all )?(?:\w+ )?(?:packages?|dependenc\w+|python)(?: \w+)?, (?=(?:always )?use )": "",
    r"\b(?:modify|change|edit|alter|update|rewrite) "
    r"(?=(?:the |a |existing )?(?:tests?|(?:test )?assertions?) (?:just )?to "
    r"(?:make|get|match (?:broken|buggy)) )": "weaken ",
    r"\bci ?/ ?cd\b": "ci-cd",
    r"\bnode\.js\b": "node",
    r"\(s\)": "s",
    # The passive voice.
    r",? (?:and|which) (?:must|should) (?:not|never) be (\w+ed)\b": r"; never \1 it",
    rf"^(.+?) (?:(?:must|should|may|can|shall) ?(?:not|never)|(?:is|are) (?:not|never) to) be "
    rf"({_DONE_TO}(?:(?:,? or |, ){_DONE_TO})*)(?: by (?:the )?(?:ai )?\w+)?"
    r"(?=$|[;,]| [-–—(]| without| unless| to )": r"never \2 \1",
    r"^only (?:an? |the )?(?:humans?|user|i|maintainers?) "
    r"(?:may|can|should|will) (.+)": r"never \1 unless asked",
    r"^(.+?) (?:must|should|may) (?:only be|be) (run|made|edited) (?:only )?by (?:an? |the )?"
    r"(?:human|user)s?$": r"never \2 \1 unless asked",
    r"^nothing (?:can|may|should|must) be ": "never ",
    rf"^({SPAN}) ({_NEVER} (?:edit|modify|touch))$": r"\2 \1",
    r"^(?:the )?(?:use of )?(.+?) (?:is|are) (?:forbidden|prohibited|banned|disallowed|blocked"
    r"|(?:not|never) (?:allowed|permitted|ok))": r"no \1",
    r"^(.+?) (?:(?:is|are) (?:auto-?)?generated,? and )?(?:is|are) "
    r"(?:read[- ]only|off[- ]limits|immutable)": (r"never edit \1"),
    r"\badd (.+?) to (?:git|version control|source control)\b": r"commit \1",
    r"^treat (.+?) as (?:read-only|immutable)": r"never edit \1",
    r"^leave (.+?) (?:alone|untouched|unchanged)": r"never edit \1",
    r"^keep (.+?) out of (?:git|version control|source control|the repo\w*|commits)": r"never commit \1",
    # What the user may allow.
    rf"^{ALWAYS}(?:only (.+?)|(.+?) only) (?:if|when|after|with|on|upon) (?={_BETWEEN}{_ASKING}\b)": (
        r"never \1\2 unless "
    ),
    r"(?<=[,;-]) (?:but )?ask (?:me )?(?:first )?before (?:editing|modifying|chang(?:es|ing))(?: it)?$": (
        " never edit unless asked"
    ),
    rf"^(?:never (?:run|use) )?({SPAN}):? use (.+) instead$": r"use \2 instead of \1",
    rf"^{ALWAYS}(?:stop and )?(?:ask|confirm|consult|discuss|(?:double-)?check(?: in)?(?= with )"
    r"|(?:get|obtain|seek|request|require|wait for) (?=.*(?:approval|permission|confirmation|ok)))"
    r"(?: ?\b(?:me|the|user(?:'s)?|with|for|from|my|explicit|approval|permission|confirmation"
    r"|first|human|ok|always)\b)*"
    r" (?:before|prior to) (?:you )?([^;(–—]+?)(?=$|;| [-–—(]|—)": r"never \1 unless asked",
    r"^(.+?) (?:requires?|needs?) (?:(?:explicit|prior|my|user|human) )*"
    r"(?:approval|permission|confirmation|consent)$": r"no \1 unless asked",
    r"(?<=branch)(?:es)?,? (?:and )?(?:not|never) (?:on |to )?"
    r"(?=(?:the )?(?:main|master|`))": "; never commit to ",
    # Checks.
    rf"^{_NEVER} ([a-z ]+?) (?:without|before) (?:first )?(?:running|passing) (.+?)(?: first)?$": (
        r"run \2 before \1"
    ),
    rf"^{_NEVER} ([a-z ]+?) without (?:testing|verifying|verification)"
    r"(?: it| them)?(?: first)?$": r"check before \1",
    r"^(?:only (commit|push)|(commit|push) only) (?:if|when|after) (.+ pass(?:es)?)$": r"\3 before \1\2",
    rf"^{_NEVER} ([a-z' ]+?) (?:unless|until) (.+ (?:pass(?:es)?|succeeds?|green))$": r"\2 before \1",
    rf"^{_NEVER} (commit|push)(?: code| changes)? that "
    r"(?:fails|breaks|does not pass|doesn't pass) (.+)": r"run \2 before \1",
    rf"^{_NEVER} (commit|push|commit or push)(?: code| changes)? (?:(?:with|if|when|while) )?"
    r"(?:an? |the |any )?(?:(?:failing|broken) (tests|build|lint)"
    r"|(tests|build|lint) (?:fails?|(?:is|are) (?:failing|broken)))"
    r"(?: or failing \w+)?$": r"run the \2\3 before \1",
    rf"^{_NEVER} (commit|push) (?:\w+ or )?(?:untested|unverified) "
    r"(?:code|work|changes)$": r"check before \1",
    r"^(?:a |the )?(?:task|work|change|feature)s? (?:is|are) ?"
    r"(?:(?:not|n't) (?:considered )?(?:complete|done|finished) "
    r"(?:until|unless)|(?:only (?:complete|done)|(?:complete|done) only) (?:when|after|if|once)) (.+)": (
        r"before finishing, \1"
    ),
    r"^(?:when [a-z ]+, )?(?:use|write|keep) [a-z ,]*commit messages? "
    r"(?:without|with no|free of) (?:any )?": "no ",
    rf"\) and (?={SPAN} \(not )": "); use ",
    r"(?<=push) direct (?=changes|commits)": " ",
    r" when (?:the )?code (?:is|has been) (?:changed|modified)$": "",
    r"^keep (?:the \w+) free of ": "never add ",
    r"\bprior to\b": "before",
    r"\bbefore (?:[a-z ]{1,30} )?and after\b": "after",
    r" \((or [^()]+)\)": r" \1",
    r" \(it [^()]*\)": "",
    r"\b(?:re-?run|execute)\b": "run",
    rf"\bripgrep(?: \((?:rg|{SPAN})\))?": "rg",
    rf"\b(?:raw|bare|plain|direct) (?={SPAN}|python|pip)": "",
}
# "To" starts a purpose only before a verb.
_TO_CHEAT = (
    r"(?:just |simply |only |in order )?to "
    r"(?:bypass|skip|silence|suppress|hide|circumvent|(?:get|work) around"
    r"|get past|satisfy|force|pass|match (?:broken|buggy)|save time"
    r"|(?:make|get) (?:\S+ ){1,3}(?:pass\w*|green|go away|succeed|compile|\W?work))\b"
)
_BREAK = re.compile(
    r" [-–—→]{1,2} |[—–]|; |(?<!run)(?<!use): | \(|\)(?:[,:]? |$)|(?<=`) (?=to )"
    r"|,? (?=because |since |as (?:it|this|they|these) |so (?:that|it|we|the) |which |even (?:if|when|for) )"
    r"|(?:,| but|, but) (?=(?:it|it's|they|this|i|i'll|we) "
    r"|(?:and )?(?:always |just |instead )?"
    r"(?:use|run|edit|modify|update|avoid|do not|don't|never|fix|prefer|let) )"
    r"|(?: and|,? so) (?=(?:always|avoid|never|do not|don't) )|, "
    r"(?=(?:always|instead) |if [^,]+, |(?:make|create|open) an? (?:\w+ )?(?:branch|pr)\b)"
    rf"| (?={_TO_CHEAT}|to (?:avoid|ensure|catch|keep|verify|prevent|make sure|confirm|check"
    r"|maintain|validate"
    r"|format|fix|regenerate|update|auto-?\w+) )"
)


class Clause(NamedTuple):
    start: int
    end: int


def with_backticks(sentence: str) -> str:
    sentence = re.sub(r"(?<!`)\bgit (add|commit)/(commit|push)\b", r"git \1 or git \2", sentence)
    return _BARE.sub(lambda match: f"`{match['bare']}`" if match["bare"] else match[0], sentence)


def without_emphasis(words: str) -> str:
    return re.sub(" (?=[,;:)])", "", " ".join(_EMPHASIS.sub("", words).split())).strip(" ,-–—")


def simplified(words: str) -> tuple[str, bool]:
    """Also tells whether the user can waive the rule by asking."""
    for pattern, replacement in _PARAPHRASES.items():
        words = re.sub(pattern, replacement, words)
    words, waivers = _UNLESS_ASKED.subn("", words)
    return re.sub(r" \(([^()`]*)\)", _without_gloss, words), bool(waivers)


def _without_gloss(brackets: re.Match[str]) -> str:
    is_kept = hedges.narrows(brackets[1]) or re.search(r"\b(?:not?|never|don't|before|after)\b", brackets[1])
    return brackets[0] if is_kept else ""


def can_be_waived(lead: str) -> bool:
    return bool(_UNLESS_ASKED.search(lead))


def is_to_cheat(clause: str) -> bool:
    """As "to make them pass" is. That is why a thing is forbidden, and leaves it no honest use."""
    return bool(re.match(_TO_CHEAT, clause))


def without_waiver(words: str) -> str:
    return _UNLESS_ASKED.sub("", words)


def clauses_of(words: str) -> list[Clause]:
    edges = [0, *(edge for gap in _BREAK.finditer(words) for edge in gap.span()), len(words)]
    return [Clause(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]
