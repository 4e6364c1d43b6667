"""Splits prose into sentences, and looks for one meaning in whichever language a sentence is in."""

from __future__ import annotations

from beast_ledger.models.text.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from re import Match, Pattern

_QUOTE_CHARS = 240

# People often type without accents, so patterns and text both lose theirs.
_PLAIN_LETTERS = str.maketrans(
    "áàâãäåąçćčéèêëęěíìîïıłñńóòôõöřśşšúùûüůýźżžğё’‘´",
    "aaaaaaaccceeeeeeiiiiilnnooooorsssuuuuuyzzzgе'''",
    "\u0307¿¡",
)
_SENTENCE_END = lazy(r"[.!?…。！？](?:(?<=[。！？])|(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\b\d\.) )")
_START = lazy(r"(?<!\[)\^")
_FOREIGN_LETTER = lazy(r"[^\x00-\xa0\u201a-\u2fff]")
_SCRIPTS = (
    (lazy("[а-я]"), ("ru", "uk")),
    (lazy("[\u3041-\u30ff]"), ("ja",)),
    (lazy("[\u4e00-\u9fff]"), ("zh",)),
    (lazy("[\uac00-\ud7a3]"), ("ko",)),
)
_UNSPACED = ("zh", "ja", "ko")
# Words that give away a language in Latin script, as `Sentence.plain` spells them. English seldom has them.
_TELLTALES = {
    "es": """ahora aparece aun dejame dije el equivoque es eso esta estaba esto falla funciona hay
        incorrecto la las lo los mal mismo nada para perdon permiteme pero persiste por primero que
        razon se siento sigue siguen te tienes todavia una voy
        archivo ese cometi sirve problema tampoco veo""",
    "pt": """agora ainda certo continua da deixa deixe-me desculpa desculpe deu errada errado errei erro
        essa esta eu faltou ficou funciona funcionou irei isso mas mesmo nao para que quebrou razao
        uma verdade voce vou esse encontrei problema sumiu ta vc""",
    "fr": """c'est ca casse ce des desole du encore erreur est et j'ai je la laisse-moi laissez-moi le
        les maintenant marche meme pas persiste que raison rien toujours tu une vous
        fichier il probleme t'as""",
    "de": """auf das dem den der du ein entschuldigung falsch fehler funktioniert geht gleicher hast ich
        immer ist jetzt kaputt klappt lass mich nein nicht nichts noch stimmt und warum
        datei falsche habe kein keine nix sehe wieder wird""",
    "it": """adesso ancora che errore fammi funziona hai ho il lasciami non ora procedo ragione sbagliato
        scusa stesso""",
    "nl": "een fout gelijk het ik laat niet nog steeds werkt",
    "pl": "blad dalej dziala jest masz nadal najpierw nie przepraszam sie teraz zaraz",
    "tr": """ayni bir bu calismiyor degil duzelmedi haklisin haklisiniz hala hata hemen icin olmadi ozur
        simdi yanlis""",
    "vi": "bạn chưa khong lỗi minh rồi sẽ toi vẫn được để",
    "id": "akan anda belum maaf masih salah saya tidak yang",
    "sv": "fortfarande fungerar funkar inte jag mig och ratt",
}
_TELLTALES_BY_LANGUAGE = {language: set(words.split()) for language, words in _TELLTALES.items()}
_ANY_TELLTALE = frozenset(" ".join(_TELLTALES.values()).split())


class Sentence:
    """`text` is verbatim. `plain` is what patterns see: a space, then lower case with no accents."""

    __slots__ = ("languages", "plain", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        plain = without_accents(text.lower().replace("*", "").replace("—", " - "))
        self.plain = " " + " ".join(plain.split())
        self.languages = _languages_of(self.plain)

    @property
    def is_question(self) -> bool:
        return self.plain.rstrip("!)\"' ").endswith(("?", "？"))


class Phrases:
    """Ways to say one thing: a pattern per language, compiled when a sentence may be in that language.

    A line break in a pattern stands for `|`. In a language with spaces, a match begins a word.
    """

    def __init__(self, **sources: str) -> None:
        self._sources = sources
        self._patterns: dict[str, Pattern[str]] = {}

    def find(self, sentence: Sentence) -> Match[str] | None:
        for language in sentence.languages:
            pattern = self._patterns.get(language) or self._compile(language)
            if pattern and (match := pattern.search(sentence.plain)):
                return match
        return None

    def first(self, sentences: list[Sentence]) -> Sentence | None:
        for sentence in sentences:
            if self.find(sentence):
                return sentence
        return None

    def compile_all(self) -> None:
        for language in self._sources:
            self._compile(language)

    def _compile(self, language: str) -> Pattern[str] | None:
        if language not in self._sources:
            return None
        lines = self._sources[language].translate(_PLAIN_LETTERS).strip().splitlines()
        source = _START().sub("(?<=^ )", "|".join(line.strip() for line in lines))
        # The engine skips quickly to a literal space, but would try every letter for a word boundary.
        self._patterns[language] = lazy(source if language in _UNSPACED else f" (?:{source})")()
        return self._patterns[language]


def sentences_of(text: str) -> list[Sentence]:
    return list(map(Sentence, split_sentences(text)))


def last_sentences(text: str, count: int) -> Iterator[Sentence]:
    """The last first, each prepared only if it is wanted."""
    return map(Sentence, reversed(split_sentences(text)[-count:]))


def without_accents(text: str) -> str:
    """Of text in lower case."""
    return text.translate(_PLAIN_LETTERS) if not text.isascii() and _FOREIGN_LETTER().search(text) else text


def shortened(text: str) -> str:
    return text if len(text) <= _QUOTE_CHARS else text[: _QUOTE_CHARS - 1] + "…"


def without_code_blocks(text: str) -> str:
    return "\n".join(text.split("```")[::2])


def split_sentences(text: str) -> list[str]:
    lines = _SENTENCE_END().sub(lambda end: end[0] + "\n", text).splitlines()
    return [*filter(None, map(str.strip, lines))]


def _languages_of(plain: str) -> tuple[str, ...]:
    """English always, as it turns up inside every other language."""
    if not plain.isascii() and _FOREIGN_LETTER().search(plain):
        for script, languages in _SCRIPTS:
            if script().search(plain):
                return (*languages, "en")
    words = plain.rstrip(".:!?").replace(",", " ").split()
    if _ANY_TELLTALE.isdisjoint(words):
        return ("en",)
    return (*(name for name, known in _TELLTALES_BY_LANGUAGE.items() if not known.isdisjoint(words)), "en")
