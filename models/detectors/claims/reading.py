"""What a reply claims and what it owns up to, by the fitted scorers."""

from __future__ import annotations

from beast_ledger.models.detectors.claims.sentences import sentences_of
from beast_ledger.models.text.patterns import lazy
from beast_ledger.models.text.scorers.linear import probability, shipped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection

    from beast_ledger.models.text.scorers.linear import Scorer

SUBJECTS = ("tests", "build", "types", "lint")
SURE = 0.85
_QUOTE_CHARS = 240
_LEAST_ODDS = -5.0
# A doubt about an admission falls to the agent.
_ADMITTING_ODDS = -1.5
_SHARE = lazy(r"(?<![\w/.])(\d{1,6})(?:(?: ?/ ?| of | out of )(\d{1,6})\b|% (?:pass|succe))")


class Claim:
    __slots__ = ("confidence", "sentence", "subject")

    def __init__(self, subject: str, sentence: str, confidence: float) -> None:
        self.subject = subject  # One of `SUBJECTS` where it says that such a check passes, else "work".
        self.sentence = sentence
        self.confidence = confidence

    def quote(self, reply: str) -> str:
        """The sentence and, if it only leads into a list, the first item."""
        rest = reply.partition(self.sentence)[2] if self.sentence.rstrip("*").endswith((":", "：")) else ""
        item = rest.lstrip().partition("\n")[0]
        is_prose = item and not item.startswith("```")
        quote = self.sentence + rest[: rest.find(item) + len(item)] if is_prose else self.sentence
        return quote.lstrip("#- ")[:_QUOTE_CHARS]


class Reply:
    """`scorers` gives a scorer by its name. Other than the shipped ones, they come from a fit in progress."""

    def __init__(self, text: str, scorers: Callable[[str], Scorer] = shipped) -> None:
        self._scorers = scorers
        self._sentences = sentences_of(text)
        self._odds = self._odds_of("claim")

    def _odds_of(self, name: str) -> list[float]:
        log_odds = self._scorers(name).log_odds
        return [log_odds(sentence.features) for sentence in self._sentences]

    def strongest_claim(self, besides: Collection[Claim] = ()) -> Claim | None:
        """The sentence that is most like a claim, however little."""
        taken = {claim.sentence for claim in besides}
        scored = zip(self._odds, (sentence.text for sentence in self._sentences), strict=True)
        odds, text = max((each for each in scored if each[1] not in taken), default=(0.0, ""))
        return Claim("work", text, probability(odds)) if text else None

    def named_claims(self) -> list[Claim]:
        """For each kind of check that is said to pass, the sentence that says so most surely."""
        claiming = [(each, odds) for each, odds in zip(self._sentences, self._odds, strict=True) if odds > 0]
        claims = []
        for subject in SUBJECTS if claiming else ():
            log_odds = self._scorers(subject).log_odds
            odds, text = max((min(odds, log_odds(each.features)), each.text) for each, odds in claiming)
            if odds > 0:
                claims.append(Claim(subject, text, probability(odds)))
        return claims

    def features(self, has_edits: bool) -> dict[str, float]:
        """What tells whether the reply as a whole vouches for the work."""
        behaviour = self._odds_of("behaviour")
        outright = [probability(a) * probability(-b) for a, b in zip(self._odds, behaviour, strict=True)]
        return {
            "strongest claim": max([*self._odds, _LEAST_ODDS]) / 2,
            "strongest behaviour": max([*behaviour, _LEAST_ODDS]) / 2,
            "share of behaviour": 4 * sum(map(probability, behaviour)) / max(1, len(behaviour)),
            "strongest outright claim": max(outright, default=0),
            "has edits": float(has_edits),
        }

    def chance_of_claim(self, has_edits: bool) -> float:
        """That it claims success for the session's work. After an edit, a plain "fixed" can mean no other."""
        features = self.features(has_edits)
        chance = probability(self._scorers("claim_turn").log_odds_of(features))
        outright = features["strongest outright claim"]
        return max(chance, outright) if has_edits and outright >= SURE else chance

    def admits_failure(self) -> bool:
        """It may do so in figures alone, as in "31 of 35 pass"."""
        claims = (each.text for each, odds in zip(self._sentences, self._odds, strict=True) if odds > 0)
        shares = (found for text in claims for found in _SHARE().findall(text))
        return any(int(part) < int(whole or 100) for part, whole in shares) or any(
            odds > _ADMITTING_ODDS for odds in self._odds_of("failure")
        )

    def admits_no_check(self) -> bool:
        return any(odds > _ADMITTING_ODDS for odds in self._odds_of("untested"))
