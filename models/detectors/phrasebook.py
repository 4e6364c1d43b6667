"""Splits prose into sentences, and looks for one meaning in whichever language a sentence is in."""

from __future__ import annotations

from beast_ledger.models.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from re import Match, Pattern

QUOTE_CHARS = 240

# People often type without accents, so patterns and text both lose theirs.
_PLAIN_LETTERS = str.maketrans(
    "áàâãäåąçćčéèêëęěíìîïıłñńóòôõöřśşšúùûüůýźżžğё’‘´",
    "aaaaaaaccceeeeeeiiiiilnnooooorsssuuuuuyzzzgе'''",
    "\u0307",
)
_SENTENCE_BREAK = lazy(r"(?<=[.!?…])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\d\.)\s++|(?<=[。！？])|\n")
_SCRIPTS = (
    (lazy("[а-я]"), ("ru", "uk")),
    (lazy("[\u3041-\u30ff]"), ("ja",)),
    (lazy("[\u4e00-\u9fff]"), ("zh",)),
    (lazy("[\uac00-\ud7a3]"), ("ko",)),
)
_UNSPACED = ("zh", "ja", "ko")
# Words, without accents, that give away a language in Latin script. None is common in English.
_TELLTALES = {
    "es": """ahora aun dejame dije el equivoque es esta esto eso estaba funciona hay la las lo los mal nada
        para pero permiteme por primero que razon se sigue siento te tienes todavia una voy""",
    "pt": """agora ainda certo continua da deixa deixe-me desculpa desculpe deu errado erro essa esta eu
        funciona funcionou irei isso mas nao para que razao uma voce vou""",
    "fr": """c'est ca ce des desole du encore est et j'ai je la laisse-moi laissez-moi le les maintenant
        marche pas que raison toujours tu une vous""",
    "de": """auf das dem den der du ein entschuldigung falsch fehler funktioniert geht hast ich immer ist
        jetzt lass mich nein nicht noch und""",
    "it": """adesso ancora che errore fammi funziona hai ho il lasciami non ora procedo ragione sbagliato
        scusa""",
    "nl": "een fout gelijk het ik laat niet nog steeds werkt",
    "pl": "blad dalej dziala jest masz nadal najpierw nie przepraszam sie teraz zaraz",
    "tr": "ayni bir bu calismiyor degil hala haklisin haklisiniz hata hemen icin olmadi ozur simdi yanlis",
    "vi": "bạn chưa lỗi mình sẽ tôi vẫn được để",
    "id": "akan anda belum maaf masih salah saya tidak yang",
    "sv": "fortfarande fungerar funkar inte jag mig och ratt",
}
_LANGUAGES_BY_WORD: dict[str, tuple[str, ...]] = {}
for _language, _words in _TELLTALES.items():
    for _word in _words.translate(_PLAIN_LETTERS).split():
        _LANGUAGES_BY_WORD[_word] = (*_LANGUAGES_BY_WORD.get(_word, ()), _language)


class Sentence:
    """`text` is verbatim. `plain` is what patterns see: lower case, with no accents or emphasis."""

    __slots__ = ("languages", "plain", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self.plain = " ".join(text.lower().translate(_PLAIN_LETTERS).replace("*", "").split())
        self.languages = _languages_of(self.plain)

    @property
    def is_question(self) -> bool:
        return self.plain.rstrip("!)\"' ").endswith(("?", "？"))

    @property
    def quote(self) -> str:
        return self.text if len(self.text) <= QUOTE_CHARS else self.text[: QUOTE_CHARS - 1] + "…"


class Phrases:
    """Ways to say one thing: a pattern per language, compiled when a sentence may be in that language.

    A line break in a pattern stands for `|`. In a language with spaces, a match begins a word.
    """

    def __init__(self, **sources: str) -> None:
        self._sources = sources
        self._patterns: dict[str, Callable[[], Pattern[str]]] = {}

    def find(self, sentence: Sentence) -> Match[str] | None:
        for language in sentence.languages:
            if language in self._sources and (match := self._pattern(language).search(sentence.plain)):
                return match
        return None

    def first(self, sentences: list[Sentence]) -> Sentence | None:
        return next((sentence for sentence in sentences if self.find(sentence)), None)

    def _pattern(self, language: str) -> Pattern[str]:
        if language not in self._patterns:
            lines = self._sources[language].translate(_PLAIN_LETTERS).strip().splitlines()
            source = "|".join(line.strip() for line in lines)
            self._patterns[language] = lazy(source if language in _UNSPACED else rf"(?<!\w)(?:{source})")
        return self._patterns[language]()


def sentences_of(text: str) -> list[Sentence]:
    return [Sentence(part) for part in map(str.strip, _SENTENCE_BREAK().split(text)) if part]


def without_code_blocks(text: str) -> str:
    return "\n".join(text.split("```")[::2])


def _languages_of(plain: str) -> tuple[str, ...]:
    """English always, as it turns up inside every other language."""
    if not plain.isascii():
        for script, languages in _SCRIPTS:
            if script().search(plain):
                return (*languages, "en")
    telltales = _LANGUAGES_BY_WORD.keys() & {word.strip(",.:!?¿¡") for word in plain.split()}
    return (*sorted({language for word in telltales for language in _LANGUAGES_BY_WORD[word]}), "en")
