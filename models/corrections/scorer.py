"""How likely it is that an exchange corrects the agent, and what it complains of.

One scorer weighs the wording of each sentence. A second weighs their mean with the cues and with what
happened around the exchange. It is fitted to real turns, so its output is a calibrated confidence.
"""

from __future__ import annotations

from beast_ledger.models.scorers.linear import BIAS, probability, shipped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.corrections.signs import Signs
    from beast_ledger.models.scorers.linear import Scorer

REASONS = ("still_broken", "wrong", "blame", "fault")
# Confidences that ship beside the weights. The judge decides those from the first up to the last.
UNCERTAIN_FROM, FLAGGED_FROM, CERTAIN_FROM = "(uncertain from)", "(flagged from)", "(certain from)"
# Each says outright that there was a correction, and is too rare in the corpus to be given a weight.
_OUTRIGHT = frozenset({"repeated", "apology"})
_OUTRIGHT_CONFIDENCE = 0.65
_CLEAR_REASON = -1.5  # Log odds, against every other kind of sentence.


def term_size(terms: set[str]) -> float:
    """What each term counts for. Less in a long sentence, which has more of them by chance."""
    return float((len(terms) + 3) ** -0.3)


def features_of(signs: Signs, wording: Scorer, with_reply: bool = True) -> dict[str, float]:
    names = signs.in_prompt | signs.in_reply if with_reply else signs.in_prompt
    odds = [_log_odds(wording, terms) for terms in signs.sentences.values()]
    return dict.fromkeys(sorted(names), 1.0) | {"wording": sum(odds) / max(1, len(odds))}


def confidence_of(features: dict[str, float], scorer: Scorer) -> float:
    is_outright = "review" not in features and not _OUTRIGHT.isdisjoint(features)
    return round(max(probability(scorer.log_odds_of(features)), is_outright * _OUTRIGHT_CONFIDENCE), 4)


def complaint_in(signs: Signs, wording: Scorer) -> tuple[str, str]:
    """The reason, and the words that give it, if any do."""
    own = [sentence for sentence in signs.sentences if sentence not in signs.failure]
    sentence = max(own, key=lambda each: _log_odds(wording, signs.sentences[each]), default="")
    terms = signs.sentences.get(sentence, set())
    odds, reason = max((_log_odds(shipped(f"correction_{each}"), terms), each) for each in REASONS)
    if signs.failure and (odds <= 0 or reason == "fault"):
        return "error_log", signs.failure
    return (reason, sentence) if odds > _CLEAR_REASON else ("other", "")


def _log_odds(scorer: Scorer, terms: set[str]) -> float:
    return scorer.weights[BIAS] + scorer.total(terms) * term_size(terms)
