"""Cuts a reply into the sentences that the agent says in its own voice, and gives each its features."""

from __future__ import annotations

from beast_ledger.models.text.patterns import lazy
from beast_ledger.models.text.scorers.terms import terms_of, words_of

_HEAD_CHARS = 2_500
_TAIL_CHARS = 1_500
_LEAD_WORDS = 4
_STEM_CHARS = 6  # A crude stem, and the same in every language.
_ENDS = ("\n", ". ", "。")
_NOT_OWN_VOICE = (">", "- [ ]", "* [ ]")

_ITEM = lazy(r"[-*•+]\s++|\d{1,2}[.)]\s++")
# A stop or a semicolon ends a sentence, and a "but" starts one. Quoted text is passed over.
_SENTENCE = lazy(
    r"""(?x)(?: [^`"“.!?;,。！？；，]++ | `[^`]{0,200}+` | "[^"]{0,200}+" | “[^”]{0,200}+” | [`"“]
        | [.!?;](?![*_)]{0,3}+(?:\s|$)) | ,(?!\ but\ ) | ，(?!但) )++[.!?;。！？；]?+[*_)]{0,3}+"""
)
_QUOTED = lazy(
    r"""(?x)`(?![a-z][a-z\d:-]{1,20}+(?:\ [\w:./=-]{1,40}+){0,4}+`)[^`]{0,200}+` | `(?P<command>[^`]{1,200}+)`
        | "[^"]{0,200}+" | “[^”]{0,200}+” | 「[^」]{0,200}+」 | «[^»]{0,200}+» | \]\([^)\s]{0,300}+\)
        | https?://\S++"""
)


class Sentence:
    __slots__ = ("features", "text")

    def __init__(self, text: str, surroundings: list[str]) -> None:
        self.text = text
        # A quotation, a name or a link claims nothing, but a command can be what passes.
        words = words_of(_QUOTED().sub(lambda match: match["command"] or " § ", text))
        self.features = terms_of([word[:_STEM_CHARS] for word in words])
        self.features.update(surroundings)


def sentences_of(reply: str) -> list[Sentence]:
    """A list's items know the end of the line that leads into them, such as "Please check:"."""
    sentences = []
    lead = ""
    lead_terms: list[str] | None = None
    for whole in _prose(reply).splitlines():
        line = whole.strip()
        if not line or line.startswith(_NOT_OWN_VOICE):
            continue
        if item := _ITEM().match(line):
            if lead_terms is None:
                lead_terms = ["(item)", *(f"<{word}" for word in words_of(lead)[-_LEAD_WORDS:])]
            line, surroundings = line[item.end() :], lead_terms
        else:
            surroundings = ["(heading)"] if line.startswith("#") else []
        texts = [line] if line.startswith("|") else _SENTENCE().findall(line)
        sentences += [Sentence(text.strip(), surroundings) for text in texts if any(map(str.isalpha, text))]
        if not item and texts:
            lead, lead_terms = texts[-1], None
    return sentences


def _prose(reply: str) -> str:
    """The reply without its code blocks. Of a long one, the lines at its two ends, where verdicts stand."""
    prose = "\n".join(reply.split("```")[::2])
    if len(prose) <= _HEAD_CHARS + _TAIL_CHARS:
        return prose
    # A sentence that is cut short may have lost its "not".
    head, tail = prose[:_HEAD_CHARS], prose[-_TAIL_CHARS:]
    first = min((at for mark in _ENDS if (at := tail.find(mark)) >= 0), default=_TAIL_CHARS)
    return f"{head[: max(map(head.rfind, _ENDS)) + 1]}\n{tail[first + 1 :]}"
