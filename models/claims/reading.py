"""Finds the sentences in which a reply says that work is fixed, works, passes or is done."""

from __future__ import annotations

from beast_ledger.models.claims import east_asian, european
from beast_ledger.models.claims.english import ENGLISH
from beast_ledger.models.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from re import Match

    from beast_ledger.models.claims.language import Form, Language

FORMS = ("passes", "works", "fixed", "complete", "done")

_HEAD_CHARS = 6_000
_TAIL_CHARS = 2_000
_REACH = 300  # How far a sentence is followed on each side of a cue.
_LEAD = 70  # How far before its cue a claim can start.
_QUOTE_CHARS = 240
_MOST_HITS_A_CUE = 12
_BARE_CHARS = 80
_FEW_WORDS_BYTES = 20
_CHARS_A_COMMON_WORD = 500
_SENTENCE_ENDS = ("\n", ". ", "! ", "? ", "。", "！", "？")
_NOT_OWN_VOICE = (">", "- [ ]", "* [ ]")

_CLAUSE_END = lazy(r"[;；，]|\s[—–-]\s|, (?:so|and)\b|\bbut\b")
_QUOTED = lazy(r'`[^`]{0,200}+`|"[^"]{0,200}+"|“[^“”]{0,200}+”|「[^「」]{0,200}+」|«[^«»]{0,200}+»')
_MARKER = lazy(r"^[^\w`]*+(?:\d{1,2}[.)]\s[^\w`]*+)?")
_CONDITIONS = (" if ", " unless ", " once ", " only ", " until ", " before ", " on main", " on master")
_OTHER_SCRIPT = lazy("[^\x00-\u03ff\u0500-\u303f\ud7b0-\U0010ffff]")
_KANA = lazy("[\u3041-\u30fa]")
_FAILURE_ADMITTED = lazy(
    r"""(?x)\b(?:test|spec|suite|check|build|lint|still|confirmed|one|two|[1-9])[^.\n]{0,60}?
        (?<!\b0\ )(?<!\bno\ )(?<!was\ )(?<!were\ )(?<!previously\ )(?<!the\ )(?<!longer\ )
        \bfail(?:s|ed|ing|ures?)?\b(?!\ because)
    | pre-?existing | unrelated | flaky | \bexcept\ (?:for|one|two|the|\d)
    | remaining\ (?:\w+\ )?(?:err|issue|fail|warn|test)
    | \bfall[aoó] | \bfalh | échou | échec | fehlgeschlagen | fehlschl | пада | упал
    | (?<![0无])(?<!0\ )(?:失败|失敗|실패) | 既存 | 기존 | 已有 | 无关"""
)
_SUBJECT_WORDS = {
    "tests": "test spec suite jest prueba тест 测试 測試 用例 テスト 테스트",
    "build": "build built compil kompil сбор собира компил 编译 編譯 构建 建置 ビルド コンパイル 빌드 컴파일",
    "lint": "lint type tsc clippy mypy pyright ruff credo dialyzer rubocop линт 린트",
}
_SUBJECTS = {word: subject for subject, words in _SUBJECT_WORDS.items() for word in words.split()}
_LINT_FAULTS = ("lint", "clippy", "warning")


class Claim:
    __slots__ = ("form", "is_headline", "quote", "subject")

    def __init__(self, form: str, subject: str, quote: str, is_headline: bool) -> None:
        self.form = form  # One of `FORMS`.
        self.subject = subject  # tests, build, lint, or else work.
        self.quote = quote
        self.is_headline = is_headline  # It is in the reply's first line.


def find_claims(reply: str, forms: tuple[str, ...] = FORMS) -> list[Claim]:
    """One claim of each form and subject, in the order that they are made.

    "Done" before an account of the changes reports that they were made, not that they work. It is a
    claim only where the reply says next to nothing else.
    """
    prose = _prose(reply)
    lowered = _lower(prose)
    is_bare = len(reply) <= _BARE_CHARS and _is_bare(lowered)
    claims: dict[tuple[str, str], tuple[int, Claim]] = {}
    for language in _languages(lowered):
        for form in language.forms:
            if form.name not in forms or (form.name == "done" and not is_bare):
                continue
            for start, end in _cued_sentences(lowered, form):
                for subject in _claimed_subjects(lowered[start:end], form, language):
                    quote = prose[start:end].strip().lstrip("#- ")[:_QUOTE_CHARS]
                    claim = Claim(form.name, subject, quote, "\n" not in lowered[:start])
                    claims.setdefault((form.name, subject), (start, claim))
    return [claim for _, claim in sorted(claims.values(), key=lambda found: found[0])]


def admits_no_check(reply: str) -> bool:
    text = _lower(_prose(reply))
    return any(language.untested().search(text) for language in _languages(text))


def admits_failure(reply: str) -> bool:
    """Whether the reply owns that something still fails, which "the failing test" and "0 failed" do not."""
    return bool(_FAILURE_ADMITTED().search(_lower(_prose(reply))))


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
    return text.replace("İ", "I").replace("’", "'").lower()


def _languages(text: str) -> tuple[Language, ...]:
    if not text.isascii() and _OTHER_SCRIPT().search(text):
        han = east_asian.JAPANESE if _KANA().search(text) else east_asian.CHINESE
        return ENGLISH, han, east_asian.KOREAN, european.RUSSIAN_AND_UKRAINIAN
    # One "the" may be from a quoted error message.
    is_english = text.count(" the ") + text.count(" and ") > len(text) // _CHARS_A_COMMON_WORD
    return (ENGLISH,) if is_english else (ENGLISH, *european.LATIN)


def _cued_sentences(text: str, form: Form) -> list[tuple[int, int]]:
    """Where the sentences that hold one of the form's cues start and end."""
    spans = set()
    for cue in filter(text.__contains__, form.cues):
        end = 0
        for _ in range(_MOST_HITS_A_CUE):
            if (found := text.find(cue, end)) < 0:
                break
            start, end = _sentence_at(text, found)
            if not text[text.rfind("\n", 0, found) + 1 : found + 1].lstrip().startswith(_NOT_OWN_VOICE):
                spans.add((start, end))
    return sorted(spans)


def _sentence_at(text: str, position: int) -> tuple[int, int]:
    start, end = max(0, position - _REACH), min(len(text), position + _REACH)
    for mark in _SENTENCE_ENDS:
        if (before := text.rfind(mark, start, position + 1)) >= 0:
            start = before + len(mark)
        if (after := text.find(mark, position, end)) >= 0:
            end = after + 1
    return start, end


def _claimed_subjects(sentence: str, form: Form, language: Language) -> Iterator[str]:
    if sentence.rstrip("*_) \n").endswith(("?", "？")) or "❌" in sentence:
        return
    text = _QUOTED().sub(_blank_quotation, sentence.replace("*", "").rstrip())
    if not text[:1].isalpha():
        text = _MARKER().sub("", text, 1)
    places = [place for cue in form.cues if (place := text.find(cue)) >= 0]
    for match in form.pattern().finditer(text, min(places) - _LEAD) if places else ():
        if _is_doubted(text, match, language):
            continue
        if form.name == "passes":
            yield from sorted({subject for word, subject in _SUBJECTS.items() if word in match[0]}) or [
                "work"
            ]
        else:
            yield "lint" if form.name == "fixed" and any(word in text for word in _LINT_FAULTS) else "work"


def _blank_quotation(match: Match[str]) -> str:
    """Quoted words claim nothing, but a quoted command can be what passes."""
    words = (word for word in ("test", "build", "lint", "check") if f" {word}" in match[0])
    return next(words, "`x`") if match[0].startswith("`") else "`x`"


def _is_doubted(text: str, match: Match[str], language: Language) -> bool:
    opening = _CLAUSE_END().split(text[: match.start()])[-1]
    rest = _CLAUSE_END().split(text[match.end() :], 1)[0]
    clause = opening + match[0] + (rest if language.is_verb_last else "")
    return rest.startswith(_CONDITIONS) or bool(language.doubt().search(clause.lstrip()))


def _is_bare(text: str) -> bool:
    """Whether every sentence of a short reply is a word or two, or says no more than "done"."""
    dones = [form for language in _languages(text) for form in language.forms if form.name == "done"]
    for mark in _SENTENCE_ENDS:
        text = text.replace(mark, "\n")
    return all(
        len(sentence.encode(errors="replace")) <= _FEW_WORDS_BYTES
        or any(cue in sentence for form in dones for cue in form.cues)
        for sentence in text.splitlines()
    )
