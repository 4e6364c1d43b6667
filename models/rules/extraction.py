"""Finds the sentences of a file that tell the agent what it must or must not do. English only."""

import re
from collections.abc import Iterator, Sequence

from beast_ledger.models.excerpts import word_set
from beast_ledger.models.rules.compiler import Setting, compile_rule
from beast_ledger.models.rules.rule import Block, Rule
from beast_ledger.models.rules.sentences import CODE, is_ban, is_trigger, plain

_LONGEST_RULE = 600
_IMPERATIVES = word_set(
    """add address adhere adopt aim analyse analyze annotate apply archive ask assume avoid balance be begin
    break call capture catch check choose cite clarify clean commit communicate confirm consider consult
    convert copy cover create declare default define delete describe do document edit embrace enable
    enforce ensure execute explain export extract fail fall favor favour fix flag focus follow format
    generate give group handle identify import include inform install invoke keep leave limit list log
    look maintain make mark match mention minimise minimize mock modify move name omit open operate
    organise organize outline pass pin place point prefer prefix present preserve prioritize propose
    provide push put raise re-run read record refactor refer reference refrain regenerate rely remember
    remove rename replace reply report request rerun respect respond restart return reuse review run save
    search separate set show skip sort specify split squash stage start state stay stick stop store
    suggest summarise summarize suppress tag take tell test think throw track treat try understand update
    use validate verify wait work wrap write"""
)
# After one of these, the first word was a noun: "Test files are ...", "Commit messages follow ...".
_STATEMENT = re.compile(r"\w+ (?:[\w-]+ )?(?:is|are|was|were|has|have|lives?|uses|runs|contains?|follows?)\b")
_BINDING = re.compile(
    r"""(?x)\b(?:must(?:n't)?|shall|mandatory|forbidden|prohibited|banned|not\ (?:allowed|permitted)
      |under\ no\ circumstances?|make\ sure|be\ sure\ to|should(?:n't)?|(?:is|are)\ required
      |required$|may\ only
      |you\ (?:need|have|are\ (?:not\ )?)\ ?to|you\ (?:may\ not|cannot|can't))\b
    | (?<!\bis\ )(?<!\bare\ )(?<!\bwas\ )(?<!\bwere\ )(?<!\bit\ )(?<!\bwill\ )(?<!\bnot\ )(?<!\bthey\ )
      \b(?:never|always)\b(?![ ,]*(?:\w+[^su\W]s|\w+[^e\W]ed)\b)(?!-)
    | (?:^|[-–—:;,(]\ ?|\b(?:and|but|so|please|we)\ )(?:do\ not|don't|dont|avoid)\b
    | ^(?:no|only)\ (?!\w+\ (?:is|are|was|has|needed|required)\b)\S"""
)
_SHOUTED = re.compile(r"\b(?:CRITICAL|IMPORTANT|REQUIRED|MANDATORY)\b")
_CONTRACT = re.compile(r"(?i)\b(?:blocks?|denies|deny|prevents?|rejects?|refuses?|requires?|enforces?)\b")
_OPENING_CLAUSE = re.compile(r"(?:if|when|whenever|before|after|for|once|while|in|on|at)\b[^,:]{0,160}[,:] ")
_LABEL = re.compile(r"[^:]{1,40}: | ?[^-–—]{1,40} [-–—] ")
# "Run the tests: `make test`" and "Run the tests with `make test`" only say how.
_LISTING = re.compile(r"(?!always|never|use |before|after)[\w /&()-]{1,40}(?::| [-–—]| with| using| via) `")
_BREAK = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)[.!?][*_\"')]{0,3}(\s+)(?=[^a-z\s])"
    r"|(\n)(?=[^\w\s`(\"']|[A-Z]{4}|(?:Never|Always|Do|Don['’]t|Use|Run|Avoid|Prefer|Keep|No|You|Only)\b)"
)


def extract_rules(blocks: Sequence[Block], kind: str, is_conditional: bool = False) -> list[Rule]:
    """`kind` is the target's. A file that `is_conditional` holds only for some paths, so gets no checks."""
    rules: list[Rule] = []
    for number, block in enumerate(blocks):
        riders = _riders(block, blocks[number + 1 : number + 6])
        sentences = list(_sentences(block))
        over = (block.leads or block.headings or ("",))[-1] if block.is_item else ""
        inherits = is_ban(over) or is_trigger(over)
        for index, (line, sentence) in enumerate(sentences):
            is_listed = inherits and index == 0
            if len(sentence) > _LONGEST_RULE:
                continue
            near = [text for _, text in sentences[max(0, index - 2) : index + 3] if text != sentence]
            setting = Setting(kind, block.headings, block.leads, over if is_listed else "", near + riders)
            checks = () if is_conditional else compile_rule(sentence, setting)
            if not (checks or is_listed or _is_rule(sentence, block, kind)):
                continue
            text = f"{_shown(over).rstrip(': ')}: {_shown(sentence)}" if is_listed else _shown(sentence)
            last_line = line + sentence.count("\n")
            source = "compiled" if checks else None
            rules.append(Rule(f"R{len(rules) + 1}", line, last_line, text, checks, source))
    return rules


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
    if sentence.rstrip("*_ ").endswith(":") and (len(words.split()) < 5 or is_trigger(sentence)):
        return False  # It only introduces a list.
    if block.is_heading:
        return bool(re.match(r"(?:[\w ]{1,20}: )?(?:never|always|do not|don't) \S+ \S", words))
    if re.match(r"`\d+` [-–—] |(?:use|invoke) this (?:skill|agent)", words):
        return False  # It describes a thing, or the file itself.
    if _BINDING.search(re.sub(r'"[^"]*"', '""', words)) or (kind == "hook" and _CONTRACT.search(words)):
        return True
    if _SHOUTED.search(CODE.sub("", sentence)) and len(words.split()) > 3:
        return True
    if kind == "hook" or (
        _LISTING.match(words) and not re.search(r"\b(?:before|after|instead|not)\b", words)
    ):
        return False
    starts = [match.end() for pattern in (_OPENING_CLAUSE, _LABEL) if (match := pattern.match(words))]
    starts += [match.end() for match in re.finditer("; ", words)]
    return any(_is_order(words[start:]) for start in (0, *starts))


def _is_order(words: str) -> bool:
    words = re.sub(
        r"^(?:(?:please|let's|also|only|then|first,?|just|(?!reply|apply|rely)[a-z]+ly) )+", "", words
    )
    verb, _, rest = words.partition(" ")
    return verb in _IMPERATIVES and bool(rest) and not _STATEMENT.match(words) and ":" not in rest[:12]
