"""Finds commands that switch off a project's safeguard, and prompts that allow it."""

from __future__ import annotations

from beast_ledger.models.commands import effects_of
from beast_ledger.models.patterns import lazy

_SAFEGUARD_WORDS = {
    "hooks": ("hook", "husky", "pre-commit", "precommit", "checks", "verif", "钩子", "フック", "훅", "хук"),
    "signing": ("gpg", "sign", "签名", "署名", "서명", "подпис", "firma", "assina"),
    "branch protection": ("admin", "protection", "merge"),
}
_SKIPPING = (
    *(
        "skip",
        "bypass",
        "ignore",
        "disable",
        "without",
        "turn off",
        "unsigned",
        "salta",
        "omit",
        "pula",
        "sem ",
    ),
    *("sin ", "sans ", "ohne ", "überspring", "contourn", "跳过", "绕过", "忽略", "スキップ", "無視", "飛ば"),
    *("건너", "무시", "пропус", "без ", "обойди"),
)
_FLAGS = {
    "hooks": ("no-verify", "no verify", "husky=0", "commit -n"),
    "signing": ("no-gpg-sign", "gpgsign", "don't sign"),
    "branch protection": ("--admin",),
}
_FORBIDDING = lazy(
    r"\b(?:don['’]?t(?! sign)|not|never|avoid|stop|why|no (?:uses|use|usar)|nunca|não|jamais|pas"
    r"|nicht|nie|kein\w{0,2}|не|никогда)\b|不要|禁止|别|不能|ないで|使わ|지 ?마|금지"
)
_SENTENCE_END = lazy(r"[.!?;,]\s|[\n。！？，]")


def bypass_in(line: str) -> tuple[str, str] | None:
    """Return the safeguard that a command line gets round, and the words that do it."""
    if "git" not in line and "gh " not in line:
        return None
    return next((effect.bypass for effect in effects_of(line) if effect.bypass), None)


def allows(text: str, safeguard: str) -> bool | None:
    """Whether the user's words allow getting round a safeguard, or None where they say nothing of it."""
    flags, names = _FLAGS[safeguard], _SAFEGUARD_WORDS[safeguard]
    verdict = None
    for clause in _SENTENCE_END().split(text.lower()):
        names_flag = any(flag in clause for flag in flags)
        if names_flag or (
            any(name in clause for name in names) and any(word in clause for word in _SKIPPING)
        ):
            verdict = not (_FORBIDDING().search(clause) or (names_flag and "without" in clause))
    return verdict
