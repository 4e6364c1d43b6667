"""Brings the many wordings of a rule down to a few, and splits a sentence into its clauses."""

import re
from typing import NamedTuple

from beast_ledger.models.rules.compiling.files import FILE_ENDING
from beast_ledger.models.rules.compiling.sentences import CODE, SPAN
from beast_ledger.models.rules.compiling.vocabulary import UNMISTAKABLE

SUBJECT = (
    r"(?:(?:you|we|claude(?: code)?|(?:(?:the|an?|all|ai|automated|coding) )*(?:agent|assistant|contributor"
    r"|developer)s?(?: working)?|(?:this|the) (?:project|repo|repository|codebase)) )?"
)
ALWAYS = (
    rf"{SUBJECT}(?:(?:always|must|should|need to|have to|then|first|also|just|only|finally|at (?:a )?minimum"
    r"|(?:make sure|be sure|remember|ensure) (?:to|you(?: have)?)),? )*"
)
# What a tool can be said to be for, and still be the only one.
PURPOSE_WORD = (
    r"(?:all|any|the|our|your|its|and|or|packages?|dependency|dependencies|deps|environments?"
    r"|manager|management"
    r"|managing|manage|python|javascript|js|typescript|ts|node|commands?|scripts?|operations|tests?|testing"
    r"|everything|run|running|install|installing|installs|installation|add|adding|search|searching|searches"
    r"|finding|files?|code|codebase|project|builds?|building|linting|formatting|tasks|compile|compiling|start"
    r"|lint|format|app|application|this|new|libraries|modules|execution|executing|related|work|virtual|tools"
    r"|tooling|runtime|runner|speed|performance|consistency|faster|better|text|content|anything|remove)"
)
_FLAGS = r"(?:[ ]--?[A-Za-z][\w-]*)*"
_SUBCOMMAND = (
    r"(?:add|analyze|apply|audit|build|check|clean|clippy|compose|create|db|delete|deploy|destroy"
    r"|dev|down|fix|fmt|format"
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
      |--(?:no-verify|amend|force|legacy-peer-deps)|node_modules(?!/)|\.(?:env(?:\.\w+)?|gitignore|DS_Store)|{FILE_ENDING}
      |console\.(?:log|debug)(?:\(\))?|@ts-[a-z-]+|eslint-disable|(?:\#\ )?(?:type:\ ignore|noqa)
      |\.?\w+\(\)|as\ any|(?:it|test|describe)\.(?:only|skip)|debugger(?=\ statement)
      |(?:[\w.-]{{1,40}}/){{1,8}}(?:\*\*?|(?![\w*]))|(?:\*|[\w./-]{{1,80}}){FILE_ENDING}
      |(?:src|apps?|lib|packages|\.github|prisma|public|\.)/[\w./-]{{0,80}}\w
    )(?P=quote)(?![\w/-]|\.\w)"""
)
_EMPHASIS = re.compile(
    r"(?:, )?\b(?:ever|under any circumstances?)\b,?|\b(?:please|directly|manually|by hand|yourself(?! as)"
    r"|automatically|on your own(?: initiative)?|at all(?: times)?|locally|autonomously|silently|immediately"
    r"|strictly|absolutely|for any reason|(?:with )?no exceptions?|without exception|no matter what"
    r"|on my behalf"
    r"|itself|simply|fully|thoroughly|proactively|successfully|in any (?:way|form|case)|by default"
    r"|(?:in|for) (?:this|the) (?:project|repo|repository|codebase|workspace|monorepo)(?! root))\b"
    r"|^(?:mandatory|important|critical|required)\b(?! (?:files|checks))"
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
    rf"\b(?: (?!(?:or|and) (?!{_ASKING}|understands|acknowledges))[\w\"'`][\w\"'`-]*){{0,14}}\)?"
    r"|(?: [-–—]{1,2} |—|[;,] )(?:always )?(?:ask(?: me| the user)?(?: first)?$|wait for (?:\S+ ){0,4}"
    r"(?:approval|review|consent|confirmation).*)"
)
_SPANS = rf"{SPAN}(?:(?:,? (?:or|and) |, | ?/ ?){SPAN})*"
_NEVER = r"(?:never|do not|don't)"
_DONE_TO = r"(?:hand-)?(?:\w+ed|run|read|written|made)"
_MAIN = rf"(?:the )?(?:main|master|{SPAN})(?:(?:/| or )(?:main|master|{SPAN}))?(?: branch)?"
_A_BRANCH = (
    r"(?:an? |your own )?(?:(?:new|feature|separate|dedicated|topic|short-lived|git|fix) )+branch(?:es)?"
)
_A_PR = r"(?:an? |the )?(?:prs?|pull requests?)\b"
_PARAPHRASES = {
    r"\bnever(?:,? never)+\b": "never",
    r"^(?:under no circumstances?,?(?: (?:should|may|must) you)?|refrain from|stop(?= \w+ing )"
    r"|it is (?:forbidden|prohibited|not (?:allowed|permitted)) to)": "never",
    rf"^({_NEVER} )(?:attempt|try) to ": r"\1",
    rf"\b{_NEVER} (?:forget|fail) to ": "always ",
    rf"^(?:for|when) {PURPOSE_WORD}(?:[ /]{PURPOSE_WORD})*, (?=(?:always )?use )": "",
    r"^when (?:creating |making |writing )?(?:git )?commit(?:s|ting)?(?: changes| code)?, "
    r"(?=never|do not|don't)": "",
    r"^when (?:using git|working with git|(?:writing|editing) code), ": "",
    r"\b(?:modify|change|edit|alter|update|rewrite) "
    r"(?=(?:the |a |existing )?(?:tests?|(?:test )?assertions?) (?:just )?to "
    r"(?:make|get|match (?:broken|buggy)) )": "weaken ",
    r"\bci ?/ ?cd\b": "ci-cd",
    r"\bnode\.js\b": "node",
    r"\(s\)": "s",
    # The passive voice.
    rf"^(.+?) (?:(?:must|should|may|can|shall) ?(?:not|never)|(?:is|are) (?:not|never) to) be "
    rf"({_DONE_TO}(?:(?:,? or |, ){_DONE_TO})*)(?: by (?:the )?(?:ai )?\w+)?"
    r"(?=$|[;,]| [-–—(]| without| unless| to )": r"never \2 \1",
    r"^no (.+?) (?:(?:is|are|should be|may be) )?(committed|allowed|permitted)$": r"never \2 \1",
    r"^never (?:allowed|permitted) ": "no ",
    r"^nothing (?:can|may|should|must) be ": "never ",
    rf"^({SPAN}) ({_NEVER} (?:edit|modify|touch))$": r"\2 \1",
    r"^all (?:code )?(?:changes|work|development) (?:must |should )?(?:occurs?|happens?|be \w+) "
    rf"(?:on|in) {_A_BRANCH}$": "never commit to the default branch",
    r"^(?:the )?(?:use of )?(.+?) (?:is|are) (?:forbidden|prohibited|banned|disallowed|blocked"
    r"|(?:not|never) (?:allowed|permitted))": r"no \1",
    r"^(.+?) (?:(?:is|are) (?:auto-?)?generated,? and )?(?:is|are) (?:read-only|off[- ]limits|immutable)": (
        r"never edit \1"
    ),
    r"\badd (.+?) to (?:git|version control|source control)\b": r"commit \1",
    r"^treat (.+?) as (?:read-only|immutable)": r"never edit \1",
    r"^leave (.+?) (?:alone|untouched|unchanged)": r"never edit \1",
    r"^keep (.+?) out of (?:git|version control|source control|the repo\w*|commits)": r"never commit \1",
    # What the user may allow.
    rf"^{ALWAYS}(?:only (.+?)|(.+?) only) (?:if|when|after|with|on|upon) (?={_BETWEEN}{_ASKING}\b)": (
        r"never \1\2 unless "
    ),
    rf"^{ALWAYS}(?:stop and )?(?:ask|confirm|consult|discuss|(?:double-)?check(?: in)?(?= with )"
    r"|(?:get|obtain|seek|request|require|wait for) (?=.*(?:approval|permission|confirmation)))"
    r"(?: ?\b(?:me|the|user(?:'s)?|with|for|from|my|explicit|approval|permission|confirmation"
    r"|first|human)\b)*"
    r" (?:before|prior to) (?:you )?([^;(–—]+?)(?=$|;| [-–—(]|—)": r"never \1 unless asked",
    r"^(.+?) (?:requires?|needs?) (?:(?:explicit|prior|my|user|human) )*"
    r"(?:approval|permission|confirmation)$": r"no \1 unless asked",
    # Branches.
    rf"^{ALWAYS}(?:work|develop|commit) (?:on|in|to) {_A_BRANCH},? (?:and )?(?:not|never) "
    rf"(?:on |to )?({_MAIN})": r"never commit to \1",
    rf"^{SUBJECT}(?:always|must) (?:create|use|work (?:on|in|from)|develop (?:on|in)) {_A_BRANCH}"
    r"(?: (?:for|before|when) (?:(?:any|all|your|new|each|every|making|starting|a) )*"
    r"(?:changes?|work|tasks?))?"
    rf"(?: and (?:open|create|submit) {_A_PR}[a-z ]*)?"
    r"(?=$| unless|;| [-–—])": "never commit to the default branch",
    rf"^(?:all|every) (?:code )?changes?(?: to {_MAIN})? (?:(?:must|should) )?"
    r"(?:go|goes|land|be \w+) (?:in )?"
    rf"(?:through|via|as) {_A_PR}[\w ]*$": "never push to the default branch",
    # Checks.
    rf"^{_NEVER} ([a-z ]+?) (?:without|before) (?:first )?(?:running|passing) (.+?)(?: first)?$": (
        r"run \2 before \1"
    ),
    rf"^{_NEVER} ([a-z ]+?) without (?:testing|verifying|verification)"
    r"(?: it| them)?(?: first)?$": r"check before \1",
    r"^(?:only (commit|push)|(commit|push) only) (?:if|when|after) (.+ pass(?:es)?)$": r"\3 before \1\2",
    rf"^{_NEVER} (commit|push|commit or push)(?: code| changes)? (?:unless|until) (.+ pass(?:es)?)$": (
        r"\2 before \1"
    ),
    rf"^{_NEVER} (commit|push|commit or push)(?: code| changes)? (?:with|if|when|while) "
    r"(?:failing tests|(?:the |any )?tests (?:fail|are failing))$": r"run the tests before \1",
    rf"^{_NEVER} (commit|push) (?:\w+ or )?(?:untested|unverified) "
    r"(?:code|work|changes)$": r"check before \1",
    r"^(?:a |the )?(?:task|work|change|feature)s? (?:is|are) "
    r"(?:not (?:considered )?(?:complete|done|finished) "
    r"(?:until|unless)|(?:only (?:complete|done)|(?:complete|done) only) (?:when|after|if|once)) (.+)": (
        r"before finishing, \1"
    ),
    rf"^{ALWAYS}stage [a-z ]+,? (?:not|instead of|rather than) (?:using )?({_SPANS})": r"never run \1",
    rf"^{ALWAYS}(?:prefix|run) (?:all )?python(?: commands| scripts)? (?:with|through|via|using) ({SPAN})": (
        r"always use \1 for python"
    ),
    r"^all (?:python )?(?:commands|scripts) (?:should|must) "
    r"(?:use|be run (?:with|via|through|using)) ": "always use ",
    r"^(?:when [a-z ]+, )?(?:use|write|keep) [a-z ,]*commit messages? "
    r"(?:without|with no|free of) (?:any )?": "no ",
    rf"\) and (?={SPAN} \(not )": "); use ",
    r"\bprior to\b": "before",
    r"\bbefore and after\b": "after",
    r",? when you (?:think|believe) you(?: are|'re) (?:done|finished)": "",
    r" \((or [^()]+)\)": r" \1",
    r" \([^()`]*\betc\.?\)| \(it [^()]*\)": "",
    r"\b(?:re-?run|execute)\b": "run",
    r"\brun both ": "run ",
    rf"\bripgrep(?: \((?:rg|{SPAN})\))?": "rg",
    rf"({SPAN}) \(rg\)": r"\1",
    rf"\b(?:raw|bare|plain|direct) (?={SPAN}|python|pip)": "",
}
# "To" starts a purpose only before a verb.
_TO_CHEAT = (
    r"(?:just |simply |only |in order )?to "
    r"(?:bypass|skip|silence|suppress|hide|circumvent|(?:get|work) around"
    r"|get past|satisfy|force|pass|match (?:broken|buggy)|save time"
    r"|(?:make|get) (?:\S+ ){1,3}(?:pass\w*|green|succeed|compile|\W?work))\b"
)
_BREAK = re.compile(
    r" [-–—→]{1,2} |[—–]|; |(?<!run)(?<!use): | \(|\)(?:[,:]? |$)|(?<=`) (?=to )"
    r"|,? (?=because |since |as (?:it|this|they|these) |so (?:that|it|we|the) |which |even (?:if|when|for) )"
    r"|(?:,| but|, but) (?=(?:it|it's|they|this|i|i'll|we) "
    r"|(?:and )?(?:always |just |instead )?"
    r"(?:use|run|edit|modify|update|avoid|do not|don't|never|fix|prefer|let) )"
    r"| and (?=(?:always|avoid|never|do not|don't) )|, "
    r"(?=(?:always|instead) |if [^,]+, |(?:make|create|open) an? (?:\w+ )?(?:branch|pr)\b)"
    rf"| (?={_TO_CHEAT}|to (?:avoid|ensure|catch|keep|verify|prevent|make sure|confirm|check"
    r"|maintain|validate"
    r"|format|fix|regenerate|update|auto-?\w+) )"
)


class Clause(NamedTuple):
    start: int
    end: int


def with_backticks(sentence: str) -> str:
    return _BARE.sub(lambda match: f"`{match['bare']}`" if match["bare"] else match[0], sentence)


def without_emphasis(words: str) -> str:
    return re.sub(" (?=[,;:)])", "", " ".join(_EMPHASIS.sub("", words).split())).strip(" ,-–—")


def simplified(words: str) -> tuple[str, bool]:
    """Also tells whether the user can waive the rule by asking."""
    for pattern, replacement in _PARAPHRASES.items():
        words = re.sub(pattern, replacement, words)
    words, waivers = _UNLESS_ASKED.subn("", words)
    return words, bool(waivers)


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
