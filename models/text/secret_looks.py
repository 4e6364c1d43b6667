"""Tells a value that looks like a secret from a word, a name or a path."""

from __future__ import annotations

from beast_ledger.models.text.secret_patterns import ALPHABET, KINDS

_LETTERS, _DIGITS = ALPHABET[:-10], ALPHABET[-10:]
_SIGNS_AS_SPACES = bytes.maketrans(b"_-.:/", b"     ")
_FILE_ENDS = (b".json", b".jsonl", b".md", b".txt", b".js", b".ts", b".py", b".png")
_CHANGES = (b"a0", b"0a", b"A0", b"0A", b"aA", b"AAa")
# What a password is said to be, other than its value.
_DESCRIPTIONS = frozenset(
    b"""wrong right correct incorrect empty blank null none true false weak strong short long good fine
    okay safe unsafe secure insecure valid invalid same different there here gone lost known unknown shown
    hidden given taken stolen written broken chosen forgotten sent kept read reset unset stale random
    secret private public plain plaintext cleartext text clear default ready done what that this them mine
    yours ours above below well also again now still just follows argument input output parameter string
    bytes hash login proceed continue connect unlock access encrypt decrypt authenticate verify check
    compare validate confirm use test file disk stdin stdout logs fake simple complex unique
    case-sensitive""".split()
)
_DESCRIBING_ENDS = (
    *(b"ed", b"ing", b"ly", b"ble", b"ive", b"al", b"ent", b"less", b"ful", b"ory", b"ary", b"ous", b"ic"),
    *(b"tion", b"where"),
)


def is_random(value: bytes) -> bool:
    """In a generated key, letters and digits or the two cases keep alternating, with few breaks."""
    kinds = value.translate(KINDS)
    if len(value.translate(None, ALPHABET)) * 3 > len(value):
        return False
    changes = sum(map(kinds.count, _CHANGES))
    return changes * (9 if b"0" in kinds else 4) >= len(value) > 0 and not value.endswith(_FILE_ENDS)


def is_name(value: bytes) -> bool:
    """Words joined by signs, as a key in a cache or the name of a variable is."""
    words = value.translate(_SIGNS_AS_SPACES).split()
    return len(words) > 1 and all(word.isalpha() or len(word) < 3 for word in words)


def is_odd(value: bytes) -> bool:
    """Letters with digits or signs, as people make up for a password, and no code, path or version."""
    rest = value.translate(None, _LETTERS + b"_-.")
    return (
        6 <= len(value) > len(rest) + 1
        and value.isascii()
        and len(rest.translate(None, _DIGITS + b"!@#$%^&*+")) == 0 < len(rest)
        and not value.lower().startswith((b"sha", b"argon2", b"pbkdf2", b"base64", b"aes", b"utf"))
        and not value.lower().endswith((b"-bit", b"-char", b"-character", b"-digit"))
    )


def could_be_password(value: bytes, after: bytes) -> bool:
    """After "the password is". A plain word counts only in quotes, or at the end of its sentence."""
    word = value.lower()
    if not after and word[:1].isalnum():  # In quotes, or at the very end, no sign is the sentence's.
        value = value.translate(None, b"/()?=,;:~")
    is_set_apart = after[:1] in b"\r\n\\`\"'" or after[:2].strip() in (b".", b",")
    is_plain = word.replace(b" ", b"").isalnum() and len(word) >= 4
    is_description = word in _DESCRIPTIONS or word.endswith(_DESCRIBING_ENDS)
    return (
        is_odd(value)
        or (len(value) >= 8 and is_random(value))
        or (is_set_apart and is_plain and not is_description)
    )
