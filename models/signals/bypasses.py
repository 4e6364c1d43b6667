"""Finds commands that switch off a project's safeguard, and prompts that allow it."""

from __future__ import annotations

from itertools import pairwise

from beast_ledger.models.patterns import lazy
from beast_ledger.models.read_only import git_arguments
from beast_ledger.models.shell import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.shell import Command

_HOOK_SWITCH = lazy(
    r"(?m)(?:^|[;&(]) ?(?:export |env )?"
    r"(HUSKY=0|HUSKY_SKIP_HOOKS=1|LEFTHOOK=0|OVERCOMMIT_DISABLE=1|SKIP=[\w,-]{1,80}+)"
    r"(?: &&|;)? git "
)
_VALUED_FLAGS = frozenset({"-m", "-am", "--message", "-F"})
_CUES = (
    "--no-",
    "HUSKY",
    "LEFTHOOK",
    "OVERCOMMIT",
    "SKIP=",
    "ooksPath",
    "ookspath",
    "gpg",
    "--admin",
    " -n",
    " -an",
)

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
    if ("git" not in line and "gh " not in line) or not any(map(line.__contains__, _CUES)):
        return None
    for command in parse(line):
        if found := _bypass_by(command):
            return found
    switch = _HOOK_SWITCH().search(line.partition("<<")[0])
    return ("hooks", switch[1]) if switch else None


def _bypass_by(command: Command) -> tuple[str, str] | None:
    words = command.words
    if command.program == "gh" and words[1:3] == ["pr", "merge"] and "--admin" in words:
        return "branch protection", "gh pr merge --admin"
    arguments = git_arguments(words) if command.program == "git" else []
    if not arguments or arguments[0] not in ("commit", "push", "merge", "rebase", "am", "cherry-pick"):
        return None
    verb = arguments[0]
    for before, word in pairwise(words):
        if before in _VALUED_FLAGS:
            continue
        if word == "--no-verify" or (verb == "commit" and word in ("-n", "-nm", "-an", "-anm", "-nam")):
            return "hooks", f"git {verb} {word}"
        if word.lower() in ("core.hookspath=/dev/null", "core.hookspath="):
            return "hooks", f"git -c {word} {verb}"
        if word.lower() in ("--no-gpg-sign", "commit.gpgsign=false"):
            return "signing", f"git {verb} {word}"
    return None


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
