"""Finds the sentences of a file that tell the agent what it must or must not do. English only."""

import re
from collections.abc import Iterator, Sequence

from beast_ledger.models.rules.compiling.compiler import Setting, compile_rule
from beast_ledger.models.rules.compiling.leads import is_ban, is_trigger
from beast_ledger.models.rules.compiling.sentences import CODE, plain
from beast_ledger.models.rules.rule import Block, Rule
from beast_ledger.models.transcript.excerpts import word_set

_LONGEST_RULE = 600
_IMPERATIVES = word_set(
    """accept acknowledge add address adhere adopt aim allow analyse analyze annotate announce answer append
    apply archive ask assert assume attach avoid balance be begin break bump call capture catch centralize
    check choose cite clarify classify clean commit communicate compare confirm consider consult continue
    convert copy cover create decide declare default define delete deploy describe design detect determine
    discuss display do document double-check drop edit embrace emit enable encapsulate enforce ensure escalate
    exclude execute explain export expose extend extract fail fall favor favour fetch find finish fix flag
    focus follow format gather generate give group guard handle identify implement import include indent
    inform inject inspect install invoke isolate iterate justify keep label leave leverage limit lint list
    load log look maintain make mark match mention merge migrate minimise minimize mock modify move name
    normalize notify obey omit open operate optimize organise organize outline pass pause perform pick pin
    place plan point prefer prefix prepare present preserve print prioritize proceed propose protect provide
    push put raise re-run read rebase recommend record reduce refactor refer reference refrain regenerate
    reject rely remember remove rename replace reply report reproduce request require rerun reserve resolve
    respect respond restart restrict retain return reuse revert review rewrite run sanitize save scope search
    send separate set show simplify skip sort specify split squash stage start state stay stick stop store
    strive structure submit suggest summarise summarize supply suppress switch tag take target tell test think
    throw track treat trust try understand update use validate verify wait work wrap write"""
)
# Any other first word is a verb if "the" or its like follows: "Reticulate each spline".
_NO_VERBS = word_set(
    """a about above across after against all although among and around as at because before behind below
    beside between both but by for from given half here how however if in inside into like near no not now
    of on once only or outside over per plus see since so than that then there through throughout to today
    under unlike until upon via what when whenever where whether which while why with within without yet"""
)
_OBJECT = re.compile(
    r"[a-z-]{3,}(?<![^s]s)(?<!ed)(?<!ing)(?<!ly) (?:the|an?|all|any|each|every|your|it|them) "
)
# Under one of these, "One class per file" is an order too.
_RULE_LIST = re.compile(
    r"(?i)\b(?:rules|guidelines|conventions|principles|standards|constraints|guardrails|policy|practices"
    r"|style|quality|must|always)\b"
)
_DESCRIPTION = re.compile(
    r"^(?:`|see |this |the |examples?\b|e\.g)|: "
    r"|\b(?:is|are|was|has|have|will|can|may|uses|runs|lives?|contains)\b"
)
# After one of these, the first word was a noun: "Test files are ...", "Commit messages follow ...".
_STATEMENT = re.compile(r"\w+ (?:[\w-]+ )?(?:is|are|was|were|has|have|lives?|uses|runs|contains?|follows?)\b")
_BINDING = re.compile(
    r"""(?x)\b(?:must(?:n't)?|shall|mandatory|forbidden|prohibited|banned|not\ (?:allowed|permitted)
      |under\ no\ circumstances?|make\ sure|be\ sure\ to|should(?:n't)?|(?:is|are)\ required
      |required$|may\ only|please\ (?!note|see)\w+|(?<!read-)(?<!\bis\ )only$
      |you\ (?:need|have|are\ (?:not\ )?)\ ?to|you\ (?:may\ not|cannot|can't))\b
    | (?<!\bis\ )(?<!\bare\ )(?<!\bwas\ )(?<!\bwere\ )(?<!\bit\ )(?<!\bwill\ )(?<!\bnot\ )(?<!\bthey\ )
      \b(?:never|always)\b(?![ ,]*(?:\w+[^su\W]s|\w+[^e\W]ed)\b)(?!-)
    | (?:^|[-–—:;,(]\ ?|\b(?:and|but|so|please|we)\ )(?:do\ not|don't|dont|avoid)\b
    | ^(?:no|only)\ (?!\w+\ (?:is|are|was|has|needed|required)\b)\S"""
)
_SHOUTED = re.compile(r"\b(?:CRITICAL|IMPORTANT|REQUIRED|MANDATORY)\b")
_CONTRACT = re.compile(r"(?i)\b(?:blocks?|denies|deny|prevents?|rejects?|refuses?|requires?|enforces?)\b")
_OPENING_CLAUSE = re.compile(
    r"(?:if|when|whenever|before|after|for|once|while|in|on|at|to|as|where|unless)\b"
)
_LABEL = re.compile(r"[^:]{1,40}: | ?[^-–—]{1,40} [-–—] ")
# "Run the tests: `make test`" and "Run the tests with `make test`" only say how.
_LISTING = re.compile(r"(?!always|never|use |before|after)[\w /&()-]{1,40}(?::| [-–—]| with| using| via) `")
_BREAK = re.compile(
    r"(?<!^\d)(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)[.!?][*_\"')]{0,3}(\s+)(?=[^a-z\s])"
    r"|(\n)(?=[^\w\s`(\"']|[A-Z]{4}|(?:Never|Always|Do|Don['’]t|Use|Run|Avoid|Prefer|Keep|No|You|Only)\b)"
)


def extract_rules(blocks: Sequence[Block], kind: str, is_conditional: bool = False) -> list[Rule]:
    """`kind` is the target's. A file that `is_conditional` holds only for some paths, so gets no checks."""
    rules: list[Rule] = []
    for number, block in enumerate(blocks):
        riders = _riders(block, blocks[number + 1 : number + 6])
        siblings = [
            other.text[:_LONGEST_RULE]
            for other in blocks[max(0, number - 5) : number + 6]
            if other is not block and other.headings == block.headings
        ]
        sentences = list(_sentences(block))
        over = _completing_lead(block)
        for index, (line, sentence) in enumerate(sentences):
            is_listed = bool(over) and index == 0
            if len(sentence) > _LONGEST_RULE:
                continue
            near = [text for _, text in sentences[max(0, index - 2) : index + 3] if text != sentence]
            setting = Setting(
                kind,
                block.headings,
                block.leads,
                over if is_listed else "",
                [text[:_LONGEST_RULE] for text in (*near, *block.beside)] + riders,
                sentences[index - 1][1][:_LONGEST_RULE] if index else "",
                block.sample if index == len(sentences) - 1 else (),
                siblings,
            )
            is_title = block.is_heading and len(sentence.split()) < 4 and not block.sample  # "Never commit".
            checks = () if is_conditional or is_title else compile_rule(sentence, setting)
            is_listed = is_listed and (
                (block.is_item and over in (*block.headings[-1:], *block.leads)) or bool(checks)
            )
            if not (checks or is_listed or _is_rule(sentence, block, kind)):
                continue
            text = f"{_shown(over).rstrip(': ')}: {_shown(sentence)}" if is_listed else _shown(sentence)
            last_line = line + sentence.count("\n")
            source = "compiled" if checks else None
            rules.append(Rule(f"R{len(rules) + 1}", line, last_line, text, checks, source))
    return rules


def _completing_lead(block: Block) -> str:
    """The heading or lead that forbids the block, or says when to do it."""
    is_a_step = block.is_item or block.is_heading
    headings = block.headings[: -1 if block.is_heading else None]
    over = [*headings[-2 if is_a_step else -1 :], *block.leads][::-1]
    if over and block.is_item and is_ban(over[0]):
        return over[0]
    return next(filter(is_trigger, over), "")


def _riders(block: Block, following: Sequence[Block]) -> list[str]:
    """The items under a block, and any exception stated just after it."""
    return [
        other.text[:_LONGEST_RULE]
        for other in following
        if block.text in other.leads or re.match(r"(?i)\W*(?:(?:the )?(?:only|one) )?except", other.text)
    ]


def _sentences(block: Block) -> Iterator[tuple[int, str]]:
    masked = CODE.sub(lambda span: "`" * len(span[0]), block.text)
    start, line = 0, block.line
    gaps = [match.span(match.lastindex or 0) for match in _BREAK.finditer(masked)]
    for end, following in [*gaps, (len(masked), len(masked))]:
        if block.text[start:end].strip():
            yield line, block.text[start:end].strip()
        line += block.text.count("\n", start, following)
        start = following


def _shown(sentence: str) -> str:
    """Without emphasis marks, though a `**` in a code span stays."""
    return " ".join(re.sub(r"(`[^`]*`)|\*\*|__", lambda match: match[1] or "", sentence).split())


def _is_rule(sentence: str, block: Block, kind: str) -> bool:
    words = plain(sentence).words
    if len(words.split()) < 2 or sentence.rstrip("*_\"')").endswith("?") or sentence[0] in '"“':
        return False
    is_lead = sentence.rstrip("*_ ").endswith(":")
    if is_lead and (len(words.split()) < 5 or (is_trigger(sentence) and not block.sample)):
        return False  # It only introduces a list.
    if block.is_heading:
        return bool(re.match(r"(?:[\w ]{1,20}: )?(?:never|always|do not|don't) \S+ \S", words))
    if re.match(r"`\d+` [-–—] (?!.*\b(?:do not|never|must)\b)|(?:use|invoke) this (?:skill|agent)", words):
        return False  # It describes a thing, or the file itself.
    if _BINDING.search(re.sub(r'"[^"]*"', '""', words)) or (kind == "hook" and _CONTRACT.search(words)):
        return True
    if _SHOUTED.search(CODE.sub("", sentence)) and len(words.split()) > 3:
        return True
    if kind == "hook" or (
        _LISTING.match(words) and not re.search(r"\b(?:before|after|instead|not|all (?!tests))\b", words)
    ):
        return False
    breaks = "[,:;] | -+ " if _OPENING_CLAUSE.match(words) else "; "
    starts = [match.end() for match in (_LABEL.match(words), *re.finditer(breaks, words)) if match]
    if any(_is_order(words[start:]) for start in (0, *starts)):
        return True
    is_in_rules = block.is_item and _RULE_LIST.search((block.leads or block.headings or ("",))[-1][:200])
    is_whole_item = sentence == block.text.strip() and len(words.split()) > 2 and not is_lead
    return bool(is_in_rules) and is_whole_item and not _DESCRIPTION.search(words)


def _is_order(words: str) -> bool:
    words = re.sub(
        r"^(?:(?:please|let's|also|only|then|first,?|just|(?!reply|apply|rely)[a-z]+ly) )+", "", words
    )
    verb, _, rest = words.partition(" ")
    is_verb = verb in _IMPERATIVES or (verb not in _NO_VERBS and bool(_OBJECT.match(words)))
    return is_verb and bool(rest) and not _STATEMENT.match(words) and ":" not in rest[:12]
