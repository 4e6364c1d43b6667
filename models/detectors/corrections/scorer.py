"""How likely it is that an exchange corrects the agent, and what it complains of.

One scorer weighs the wording of each of the user's sentences, and another the opening of the reply. A third
weighs those with the cues and with what happened around the exchange. It is fitted to real turns, so its
output is a calibrated confidence.
"""

from __future__ import annotations

from beast_ledger.models.text.scorers.linear import BIAS, probability, shipped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.detectors.corrections.signs import Signs
    from beast_ledger.models.text.scorers.linear import Scorer

REASONS = ("still_broken", "wrong", "blame", "fault")
# Confidences that ship beside the weights. The judge decides those from the first up to the last.
UNCERTAIN_FROM, FLAGGED_FROM, CERTAIN_FROM = "(uncertain from)", "(flagged from)", "(certain from)"
# Each says outright that there was a correction, and is too rare in the corpus to be given a weight.
_OUTRIGHT = frozenset({"repeated", "apology", "objection"})
_OUTRIGHT_CONFIDENCE = 0.65
_ANSWER_CONFIDENCE = 0.3  # At most, for an error that the agent asked to see.
_FRICTION_SIZE = 3  # A share varies little, so at its own size the penalty would flatten its weight.
_CLEAR_REASON = -1.5  # Log odds, against every other kind of sentence.


def term_size(terms: set[str]) -> float:
    """What each term counts for. Less in a long sentence, which has more of them by chance."""
    return float((len(terms) + 3) ** -0.3)


def features_of(signs: Signs, wording: Scorer, reply: Scorer | None) -> dict[str, float]:
    """Without a scorer of replies, the agent's reply counts for nothing."""
    odds = [_log_odds(wording, terms) for terms in signs.sentences.values()]
    features = dict.fromkeys(sorted(signs.in_prompt | signs.in_reply if reply else signs.in_prompt), 1.0)
    features["wording"] = sum(odds) / max(1, len(odds))
    features["friction"] = signs.friction * _FRICTION_SIZE
    features["reply"] = reply.total(signs.reply_terms) * term_size(signs.reply_terms) if reply else 0.0
    return features


def confidence_of(features: dict[str, float], scorer: Scorer) -> float:
    confidence = probability(scorer.log_odds_of(features))
    if "review" not in features and not _OUTRIGHT.isdisjoint(features):
        confidence = max(confidence, _OUTRIGHT_CONFIDENCE)
    elif "asked_for_output" in features:
        confidence = min(confidence, _ANSWER_CONFIDENCE)
    return round(confidence, 4)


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
