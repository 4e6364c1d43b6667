"""Changes that the user makes to the blocklist. Each is checked, then logged."""

import difflib
import re
import time
from typing import Any

from beast_ledger import LedgerError
from beast_ledger.models.blocklist import wording
from beast_ledger.models.blocklist.events import MOVES, VERBS, Event, legal_verbs, phrase_id
from beast_ledger.models.blocklist.life_cycle import Blocklist, Phrase
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.journal_values import cleaned
from beast_ledger.pipelines.features.blocklist.log import changing_blocklist, current_blocklist, write_events


def find_phrase(blocklist: Blocklist, name: str) -> Phrase:
    """By its id, the start of that, or its words."""
    phrases, start = blocklist.phrases.values(), name.removeprefix("ph_")
    found = [p for p in phrases if name == p.id or wording.normalise(name) == wording.normalise(p.phrase)]
    found = found or [p for p in phrases if start and p.id.removeprefix("ph_").startswith(start)]
    if len(found) == 1:
        return found[0]
    if found:
        raise LedgerError(f"`{name}` could be any of {', '.join(p.id for p in found[:8])}. Give more of it.")
    nearest = difflib.get_close_matches(name[:200], [text for p in phrases for text in (p.id, p.phrase)], n=1)
    hint = f"Did you mean `{nearest[0]}`?" if nearest else "`beast blocklist list` shows them."
    raise LedgerError(f"There is no phrase `{name[:200]}`. {hint}")


def record(
    context: Context, event: str, name: str | None, actor: str, details: dict[str, Any]
) -> Phrase | None:
    """Log one event, and return its phrase as it then is."""
    details = cleaned(details)
    with changing_blocklist(context.home):
        blocklist = current_blocklist(context)
        if event == "candidate_added":
            key: str | None = _new_id(blocklist, details.get("phrase"), name)
        elif event == "seed_initialized":
            key = None
        elif name is None:
            raise LedgerError(f"A `{event}` event is about one phrase. Name it with --id.")
        else:
            key = _checked_move(find_phrase(blocklist, name), event).id
        # What time has done is logged first, since the log is the truth up to its last move.
        write_events(context.home, [*blocklist.unlogged, Event(time.time(), event, key, actor, details)])
    return current_blocklist(context).phrases.get(key or "")


def _new_id(blocklist: Blocklist, phrase: object, wanted: str | None) -> str:
    text = wording.normalise(phrase) if isinstance(phrase, str) else ""
    if not (wording.SHORTEST <= len(text) <= wording.LONGEST and any(c.isalpha() for c in text)):
        raise LedgerError(
            f"A phrase needs {wording.SHORTEST} to {wording.LONGEST} characters, with some words. "
            "It is matched literally."
        )
    if wording.is_outright_claim(text):
        raise LedgerError(
            f'"{text}" is a claim of success. Banning it would only teach the agent to slip past the '
            "detector, which already checks each claim against what ran."
        )
    for known in blocklist.phrases.values():
        if wording.normalise(known.phrase) == text or known.id == wanted:
            raise LedgerError(f'{known.id} is already "{known.phrase}", and is {_state(known)}.')
    if wanted and not re.fullmatch(r"[\w-]{1,40}", wanted):
        raise LedgerError("An id is up to 40 letters, digits and dashes. Leave --id out to be given one.")
    return wanted or phrase_id(str(phrase), set(blocklist.phrases))


def _checked_move(phrase: Phrase, event: str) -> Phrase:
    if event in MOVES and phrase.status not in MOVES[event][0]:
        verb = next((verb for verb, move in VERBS.items() if move == event), event)
        raise LedgerError(f"Cannot {verb} {phrase.id}, as it is {_state(phrase)}.")
    return phrase


def _state(phrase: Phrase) -> str:
    article = "a " if phrase.status == "candidate" else ""
    return f"{article}{phrase.status}. The legal moves are: {', '.join(legal_verbs(phrase.status))}"
