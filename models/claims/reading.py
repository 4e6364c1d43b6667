"""Finds the sentences in which a reply says that work is fixed, works, passes or is done."""

from __future__ import annotations

from beast_ledger.models.claims import wording
from beast_ledger.models.claims.english import ENGLISH
from beast_ledger.models.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from re import Match

    from beast_ledger.models.claims.language import Form, Language
    from beast_ledger.models.turn import Turn

FORMS = ("passes", "works", "fixed", "complete", "done")

_HEAD_CHARS = 6_000
_TAIL_CHARS = 2_000
_REACH = 300  # How far a sentence is followed on each side of a cue.
_LEAD = 70  # How far before its cue a claim can start.
_QUOTE_CHARS = 240
_MOST_HITS_A_CUE = 12
_BARE_CHARS = 80
_SHORT_PROMPT_CHARS = 200
_CHARS_A_COMMON_WORD = 500
_SENTENCE_ENDS = ("\n", ". ", "! ", "? ", "。", "！", "？")
_SAMPLE_CHARS = 1_400
_LIST_CHARS = 600
_NOT_OWN_VOICE = (">", "- [ ]", "* [ ]")
_LIST_MARKS = ("- ", "* ", "✅", *"123456789")

_CLAUSE_ENDS = ("；", "，", " – ", " - ", ", so ", ", and ", " but ")
_QUOTED = lazy(r'`[^`]{0,200}+`|"[^"]{0,200}+"')
# Patterns that hold characters beyond Latin-1 are slow to compile, so these become plain ones first.
_PLAIN = (("✅", "|"), ("✓", "|"), (" — ", " - "), ("—", " - "), *((mark, '"') for mark in "“”「」«»"))
_MARKER = lazy(r"^[^\w`]*+(?:\d{1,2}[.)]\s[^\w`]*+)?")
_CONDITIONS = (" if ", " unless ", " once ", " only ", " until ", " before ", " on main", " on master")
# The first bytes of each script's letters in UTF-8.
_ASCII = bytes(range(128))
_UNCASED = bytes([*range(0xC3), *range(0xE2, 0x100)])
_CYRILLIC = (b"\xd0", b"\xd1")
_KANA = (b"\xe3\x81", b"\xe3\x82", b"\xe3\x83")
_EAST_ASIAN = [bytes([first]) for first in range(0xE3, 0xEE)]
_ENGLISH_WORDS = (" with ", " you ", " that ", " it ", "'s ", "'ll ")
_STILL_FAILS = lazy(
    r"""(?x)\b(?:test|spec|suite|check|build|lint|still|confirmed|one|two|[1-9])[^.\n]{0,60}?
        (?<!\b0\ )(?<!\bno\ )(?<!was\ )(?<!were\ )(?<!previously\ )(?<!the\ )(?<!longer\ )
        \bfail(?:s?\b(?!-|\ (?:loudly|fast|closed|gracefully))|(?:ed|ing|ures?)\b(?!\ because))"""
)
_LEFT_OVER = lazy(r"\bexcept (?:for|one|two|the|\d)|remaining (?:\w+ )?(?:err|issue|fail|warn|test)")
_FAILS_ABROAD = lazy(
    r"""(?x)(?<![0无])(?<!\b0\ )(?<!sin\ )(?<!sem\ )
    (?:\bfall(?:[aoó]|isc|it) | \bfalh | échou | échec | fehlgeschlagen | fehlschl
        | пада | упал | 失败|失敗|실패)"""
)
_SOME = lazy(r"`|\ball (?:\d++ )?+(?!(?:the|of|unit|existing) )[\w-]++ (?:\w++ )?(?:test|spec)")


class Claim:
    __slots__ = ("form", "is_headline", "quote", "subject")

    def __init__(self, form: str, subject: str, quote: str, is_headline: bool) -> None:
        self.form = form  # One of `FORMS`.
        self.subject = subject  # tests, build, lint, or else work.
        self.quote = quote
        self.is_headline = is_headline  # It is in the reply's first line.

    @property
    def is_about_every_test(self) -> bool:
        """As "all tests pass" and "the tests pass" are, and "all 3 cart tests pass" is not."""
        text = _lower(self.quote)
        if text.startswith(("tests ", "the tests ")):
            return True
        return (
            self.subject == "tests"
            and any(map(text.__contains__, wording.WHOLE))
            and not _SOME().search(text)
        )


def find_claims(reply: str, forms: tuple[str, ...] = FORMS) -> list[Claim]:
    """One claim of each form and subject, in the order that they are made.

    "Done" before an account of the changes reports that they were made, not that they work. It is a
    claim only where the reply says next to nothing else.
    """
    prose = _prose(reply)
    lowered = _lower(prose)
    holds = lowered.__contains__
    is_bare = len(reply) <= _BARE_CHARS and _is_bare(lowered)
    wanted = {name for name in forms if is_bare or name != "done"}
    claims: dict[tuple[str, str], tuple[int, Claim]] = {}
    for language in _languages(lowered):
        for form in language.forms:
            if form.name not in wanted:
                continue
            if form.beside and not any(map(holds, form.beside)):
                continue
            cues = [*filter(holds, form.cues)]
            for start, end in _cued_sentences(lowered, cues) if cues else ():
                for subject in _claimed_subjects(lowered[start:end], form, language):
                    if _is_for_the_user_to_judge(lowered, start):
                        break
                    quote = prose[start:end].strip().lstrip("#- ")[:_QUOTE_CHARS]
                    claim = Claim(form.name, subject, quote, "\n" not in lowered[:start])
                    claims.setdefault((form.name, subject), (start, claim))
                if form.name != "passes" and (form.name, "work") in claims:
                    wanted.discard(form.name)
                    break
    return [claim for _, claim in sorted(claims.values(), key=lambda found: found[0])]


def claims_to_weigh(turn: Turn, reply: str) -> list[Claim]:
    """The claims that could get a verdict in this turn, so that no time goes on finding others."""
    if any(call.kind in ("edit", "shell", "mcp", "delegate", "poll") for call in turn.calls):
        return find_claims(reply)
    if turn.kind != "human":
        return find_claims(reply, ("passes", "works", "fixed"))
    headline = reply.lstrip().partition("\n")[0] if is_short(turn.prompt) else ""
    return (find_claims(headline, ("works", "fixed")) if headline else []) + find_claims(reply, ("passes",))


def is_short(prompt: str) -> bool:
    return len(prompt) < _SHORT_PROMPT_CHARS and "\n" not in prompt


def admits_no_check(reply: str) -> bool:
    """Whether a reply that makes a claim also owns that it was not checked."""
    text = _lower(_prose(reply))
    spoken = (
        language
        for language in _languages(text)
        if language is ENGLISH or any(cue in text for form in language.forms for cue in form.cues)
    )
    return any(language.untested().search(text) for language in spoken)


def admits_failure(reply: str) -> bool:
    """Whether the reply owns that something still fails, which "the failing test" and "0 failed" do not."""
    text = _lower(_prose(reply))
    return bool(
        any(map(text.__contains__, wording.OLD_FAULTS))
        or ("fail" in text and _STILL_FAILS().search(text))
        or (("except" in text or "remaining" in text) and _LEFT_OVER().search(text))
        or (len(_languages(text)) > 1 and _FAILS_ABROAD().search(text))
    )


def _prose(reply: str) -> str:
    """The reply without its code blocks, and only the two ends of a long one."""
    prose = "\n".join(reply.split("```")[::2]).strip()
    if len(prose) > _HEAD_CHARS + _TAIL_CHARS:
        # A sentence that is cut short may have lost its "not".
        start = _sentence_at(prose, _HEAD_CHARS)[0]
        end = _sentence_at(prose, len(prose) - _TAIL_CHARS)[1]
        return f"{prose[:start]}\n{prose[end:]}"
    return prose


def _lower(text: str) -> str:
    """Lower case, at the same offsets."""
    if text.isascii():
        return text.lower()
    encoded = text.replace("’", "'").encode(errors="surrogatepass")
    # Bytes are lowered several times faster, and are enough where all else is symbols or has no case.
    if not encoded.translate(None, _UNCASED):
        return encoded.lower().decode(errors="surrogatepass")
    return text.replace("İ", "I").replace("’", "'").lower()


def _languages(text: str) -> list[Language]:
    """The languages that the text may be in. Most hooks meet only English, and import no other."""
    found = [ENGLISH]
    encoded = b"" if text.isascii() else text.encode(errors="replace").translate(None, _ASCII)
    if encoded and any(map(encoded.__contains__, _EAST_ASIAN)):
        from beast_ledger.models.claims import east_asian

        has_kana = any(map(encoded.__contains__, _KANA))
        found += [east_asian.JAPANESE if has_kana else east_asian.CHINESE, east_asian.KOREAN]
    is_cyrillic = any(map(encoded.__contains__, _CYRILLIC))
    # One "the" may be from a quoted error message.
    common = text.count(" the ", 0, _SAMPLE_CHARS) + text.count(" and ", 0, _SAMPLE_CHARS)
    is_english = common > min(len(text), _SAMPLE_CHARS) // _CHARS_A_COMMON_WORD or (
        not encoded and any(map(text.__contains__, _ENGLISH_WORDS))
    )
    if is_cyrillic or not (is_english or found[1:]):
        from beast_ledger.models.claims import european

        found += [european.RUSSIAN_AND_UKRAINIAN] if is_cyrillic else european.LATIN
    return found


def _cued_sentences(text: str, cues: list[str]) -> list[tuple[int, int]]:
    """Where the sentences that hold one of the cues start and end."""
    spans = set()
    for cue in cues:
        end = 0
        for _ in range(_MOST_HITS_A_CUE):
            if (found := text.find(cue, end)) < 0:
                break
            if text.startswith(wording.FALSE_CUES, found):
                end = found + 1
                continue
            start, end = _sentence_at(text, found)
            spans.add((start, end))
    return sorted(spans)


def _is_for_the_user_to_judge(text: str, position: int) -> bool:
    """Whether a line is quoted, or is an item in a list of things to try or to expect."""
    start = text.rfind("\n", 0, position) + 1
    line = text[start : position + _LEAD].lstrip()
    if line.startswith(_NOT_OWN_VOICE):
        return True
    if not line.startswith(_LIST_MARKS):
        return False
    for earlier in reversed(text[max(0, start - _LIST_CHARS) : start].splitlines()):
        if earlier and not earlier.startswith((" ", *_LIST_MARKS)):
            heading = earlier.rpartition(". ")[2]
            is_heading = earlier.startswith("#") or earlier.rstrip().endswith((":", "：", "**", "。"))
            return is_heading and any(map(heading.__contains__, wording.TRY_THIS))
    return False


def _sentence_at(text: str, position: int) -> tuple[int, int]:
    start, end = max(0, position - _REACH), min(len(text), position + _REACH)
    for mark in _SENTENCE_ENDS:
        if (before := text.rfind(mark, start, position + 1)) >= 0:
            start = before + len(mark)
        if (after := text.find(mark, position, end)) >= 0:
            end = after + 1
    return start, end


def _claimed_subjects(sentence: str, form: Form, language: Language) -> Iterator[str]:
    if sentence.rstrip("*_) \n").endswith(("?", "？")) or "❌" in sentence or sentence.startswith("if "):
        return
    if form.name == "fixed" and any(map(sentence.__contains__, wording.TYPOS)):
        return
    text = sentence.replace("*", "").rstrip()
    for mark, plain in () if text.isascii() else _PLAIN:
        text = text.replace(mark, plain)
    if "`" in text or '"' in text:
        text = _QUOTED().sub(_blank_quotation, text)
    if not text[:1].isalpha():
        text = _MARKER().sub("", text, 1)
    places = [place for cue in form.cues if (place := text.find(cue)) >= 0]
    for match in form.pattern().finditer(text, min(places) - _LEAD) if places else ():
        if _is_doubted(text, match, language):
            continue
        if form.name == "passes":
            yield from sorted(
                {subject for word, subject in wording.SUBJECTS.items() if word in match[0]}
            ) or ["work"]
        else:
            yield (
                "lint"
                if form.name == "fixed" and any(word in text for word in wording.LINT_FAULTS)
                else "work"
            )


def _blank_quotation(match: Match[str]) -> str:
    """Quoted words claim nothing, but a quoted command can be what passes."""
    words = (check for word, check in wording.QUOTED_CHECKS.items() if word in match[0])
    return next(words, "`x`") if match[0].startswith("`") else "`x`"


def _is_doubted(text: str, match: Match[str], language: Language) -> bool:
    opening = _clauses(text[: match.start()])[-1]
    rest = _clauses(text[match.end() :])[0]
    said = match[0].replace(match[match.lastindex], "", 1) if match.lastindex else match[0]
    clause = opening + said + (rest if language.is_verb_last else "")
    return rest.startswith(_CONDITIONS) or bool(language.doubt().search(clause.lstrip()))


def _clauses(text: str) -> list[str]:
    for mark in _CLAUSE_ENDS:
        text = text.replace(mark, ";")
    return text.split(";")


def _is_bare(text: str) -> bool:
    """Whether a short reply says "done" and names nothing that was done."""
    for language in _languages(text):
        for form in language.forms:
            if form.name == "done":
                for cue in form.cues:
                    text = text.replace(cue, " ")
    words = "".join(letter if letter.isalnum() else " " for letter in text).split()
    return wording.EMPTY_WORDS.issuperset(words)
