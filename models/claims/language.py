"""How one human language says that work is fixed, works or passes. Patterns see lower-case text."""

from __future__ import annotations

from beast_ledger.models.patterns import lazy


class Form:
    """One way to claim. Every match holds one of the cues, so most text never meets the pattern.

    Words in a capturing group belong to the claim and cast no doubt on it, as in "no longer crashes".
    """

    __slots__ = ("beside", "cues", "name", "pattern")

    def __init__(self, name: str, cues: str, pattern: str, beside: str = "") -> None:
        self.name = name  # passes, works, fixed, complete or done.
        self.cues = cues.split("|")
        self.pattern = lazy(f"(?x){pattern}")
        self.beside = beside.split("|") if beside else []  # The reply must also hold one of these.


class Language:
    __slots__ = ("doubt", "forms", "is_verb_last", "untested")

    def __init__(self, *forms: Form, doubt: str, untested: str, is_verb_last: bool = False) -> None:
        self.forms = forms
        self.doubt = lazy(f"(?x){doubt}")  # Negation, hedge, condition or plan.
        self.untested = lazy(f"(?x){untested}")  # The agent says that it did not check.
        self.is_verb_last = is_verb_last  # Doubt can then follow the claim's words.
