"""Takes out of text what names a person: home folders, user names and e-mail addresses, and secrets too."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any

from beast_ledger.models.text.redaction import MASK, redact

_SLASH = r"(?:\\?/|\\{1,4}|%2F|%5C)"
_NAME = r"[\w][\w.@+-]{0,63}(?<![.-])"
# A Windows name may hold spaces, which is known only where a separator follows it.
_HOME = re.compile(
    rf"""(?:(?:\b[A-Za-z]:|/mnt/[a-z]|(?<![\w.~-])/[a-z](?=/)){_SLASH}(?i:Users){_SLASH}
        (?P<spaced>\w[\w.'-]{{0,30}}(?:\ \w[\w.'-]{{0,30}}){{1,2}}(?=[\\/])|{_NAME}))
    | (?:(?:(?<![\w.~\])-])|(?<=\\n)|(?<=\ -[A-Z])|(?<=\b[ab])|(?<=\d[mK]))(?:/var|/usr|/export)?{_SLASH}
        (?:(?:home|Users){_SLASH}(?P<plain>{_NAME})|root(?![\w.-])))""",
    re.VERBOSE,
)
# As an agent names a project's folder, after its path.
_FLATTENED = re.compile(r"(?<![A-Za-z0-9])(?:[A-Z]-)?-(?:home|Users)-([A-Za-z0-9_]{1,64})")
_EMAIL = re.compile(
    r"(?<![\w.+-])([\w.+-]{1,64})(?:@|%40)((?:[\w-]{1,63}\.){1,8}"
    r"(?:[A-Za-z]{2,24}\b|(?=…))|[\w-]*(?=…))"
)
_ACCOUNT = re.compile(r"(?i)\b(?:github\.com|gitlab\.com|bitbucket\.org|huggingface\.co)[:/]([\w.-]{3,40})/")
_LEAST_LIKENESS = 0.7  # Of an account to a known name, for it to be the same person's and not a project's.
_NOT_A_DOMAIN = re.compile(r"\.(png|jpe?g|svg|webp|gif|js|ts|tgz|json|service)$")
_AUTHOR = re.compile(
    r"(?im)(?:\b(?:author|committer|signed-off-by|co-authored-by):[ \t]{1,8}|\buser\.name[= ]\"?)"
    r"(\w[\w .'-]{1,60}?)(?= <|\"|(?<!:)$)"
)
# To mask these wherever they occur would garble commands and prose, and hide nobody.
_IMPERSONAL = frozenset(
    """admin agent app build claude code codex copilot default dev developer docker gemini git guest home
    me node public root runner shared test ubuntu user users vscode work""".split()  # noqa: SIM905
)


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for each in value.items() if isinstance(value, dict) else value:
            yield from _strings(each)


def _is_like(account: str, name: str) -> bool:
    return (len(name) > 3 and name in account) or SequenceMatcher(
        None, account, name
    ).ratio() >= _LEAST_LIKENESS


class Masker:
    """Show it all the text first, with `learn`: a name that a path gives away is then masked everywhere."""

    def __init__(self, own_home: str, own_names: Iterable[str]) -> None:
        self.counts: Counter[str] = Counter(
            dict.fromkeys(("home_folders", "user_names", "emails", "secrets"), 0)
        )
        self._own_home = re.compile(rf"(?<![\w.-]){re.escape(own_home)}(?![\w-])" if own_home[1:] else "(?!)")
        self._names = set(own_names)
        self._accounts: set[str] = set()

    def learn(self, value: Any) -> None:
        for text in _strings(value):
            self._names.update(match["spaced"] or match["plain"] or "" for match in _HOME.finditer(text))
            self._names.update(_FLATTENED.findall(text))
            self._accounts.update(_ACCOUNT.findall(text))
            self._accounts.update(
                match[1].rpartition("+")[2] for match in _EMAIL.finditer(text * ("@" in text))
            )
            self._names.update(
                match[1] for match in _AUTHOR.finditer(text) if "@" in text or "user." in match[0]
            )

    @cached_property
    def _name_pattern(self) -> re.Pattern[str]:
        names = [name for name in self._names if name[1:] and name.lower().split()[0] not in _IMPERSONAL]
        names += [
            each for each in self._accounts if any(_is_like(each.lower(), name.lower()) for name in names)
        ]
        spelled = (
            "[ ._-]".join(map(re.escape, re.split(r"[ ._-]", name)))
            for name in sorted(names, key=len, reverse=True)
        )
        # Only Latin letters make a longer word, as other scripts put no space around a name.
        return re.compile(rf"(?i)(?:(?<![a-z])|(?<=\\n))(?:{'|'.join(spelled) or '(?!)'})(?![a-z])")

    def text(self, text: str, is_counted: bool = True) -> str:
        counts = self.counts if is_counted else Counter()

        def address(match: re.Match[str]) -> str:
            if match[1] == "git" or _NOT_A_DOMAIN.search(match[2]):
                return match[0]
            counts["emails"] += 1
            return "[email]"

        text = redact(text)
        counts["secrets"] += text.count(MASK)
        for pattern in (self._own_home, _HOME):
            text, count = pattern.subn("~", text)
            counts["home_folders"] += count
        if "@" in text or "%40" in text:
            text = _EMAIL.sub(address, text)
        text, count = self._name_pattern.subn("[user]", text)
        counts["user_names"] += count
        return text

    def value(self, value: Any) -> Any:
        """Text at any depth, keys included."""
        if isinstance(value, dict):
            return {self.value(key): self.value(each) for key, each in value.items()}
        if isinstance(value, list):
            return [self.value(each) for each in value]
        return self.text(value) if isinstance(value, str) else value
