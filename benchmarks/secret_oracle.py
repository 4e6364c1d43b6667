"""Makes up secrets from the rules of Kingfisher, a secret scanner, in texts that those rules match."""

import json
import re
import string
import subprocess
from collections.abc import Iterator
from random import Random
from re import _parser  # type: ignore[attr-defined]
from typing import Any, NamedTuple

from kingfisher import get_binary_path

_CHARACTERS = string.ascii_letters + string.digits + "_-+/=.~%: \n\"'"
_CATEGORIES = {
    "CATEGORY_DIGIT": r"\d",
    "CATEGORY_WORD": r"\w",
    "CATEGORY_SPACE": " ",
    "CATEGORY_NOT_SPACE": r"\w",
}
# Such a rule finds an identifier that is published on purpose.
_NOT_SECRET = re.compile(r"-id\b|pub(lic)?-|project-api-key")
# Such a rule matches a whole file of JSON or PEM, in which random filler cannot be told from the secret.
_WHOLE_FILE = ("gcp-application-default-credentials", "gcp-service-account", "private-key")
_NAMED_FRAMES = (
    "export {SERVICE}_API_KEY={secret}",
    "{service}_key: {secret}",
    '{{"{service}Token": "{secret}"}}',
    "{service}_client_secret = '{secret}'",
    "My {service} token: {secret}",
)


class Case(NamedTuple):
    rule: str
    clue: str  # What tells the secret: its `form`, a `name` such as "key", or only the `service` before it.
    text: str
    core: str  # The longest random part of the secret.

    def survives_in(self, text: str) -> bool:
        return self.core[:8] in text or self.core[-8:] in text


class _Sample:
    """A random text that a pattern matches, with as little as it allows around the secret."""

    def __init__(self, pattern: str, random: Random) -> None:
        plain = pattern.replace("(?i)", "").replace(r"\z", "$").replace("[:alnum:]", "A-Za-z0-9")
        parsed = _parser.parse(plain)
        self.pattern = re.compile(plain, re.IGNORECASE if "(?i)" in pattern else 0)
        self._random, self._folds_case = random, False
        self._groups: dict[int, str] = {}
        self._runs: list[str] = []
        self.text = "".join(map(self._part, parsed))
        names = parsed.state.groupdict
        named = [names[name] for name in ("password", "GIT_PASSWORD", "TOKEN") if name in names]
        groups = [
            self._groups[number] for number in named or self._groups if number not in names.values() or named
        ]
        self.secret = next((group for group in groups if len(group) >= 12), self.text)
        self.core = max((run for run in self._runs if run in self.secret), key=len, default="")

    def _part(self, part: tuple[Any, Any]) -> str:
        kind, value = str(part[0]), part[1]
        if kind == "LITERAL":
            return chr(value)
        if kind == "BRANCH":
            return "".join(map(self._part, self._random.choice(value[1])))
        if kind == "SUBPATTERN":
            before, self._folds_case = self._folds_case, bool(value[1] & re.IGNORECASE) or self._folds_case
            text, self._folds_case = "".join(map(self._part, value[3])), before
            if value[0]:
                self._groups[value[0]] = text
            return text
        if kind in ("MAX_REPEAT", "MIN_REPEAT"):
            least, most, inner = value
            is_filler = least == 0 or not any(map(str.isalnum, self._choices(inner[0])))
            count = least if is_filler else max(least, min(most, 24))
            self._runs.append("".join(self._part(each) for _ in range(count) for each in inner))
            return self._runs[-1]
        if kind == "AT":
            return ""
        if kind == "ANY":
            return "."  # Mostly a full stop that the rule does not escape.
        character = self._random.choice(self._choices(part))
        return self._random.choice((character, character.swapcase())) if self._folds_case else character

    def _choices(self, part: tuple[Any, Any]) -> str:
        if str(part[0]) != "IN":
            return string.ascii_letters + string.digits
        written = {
            "NEGATE": lambda _: "^",
            "LITERAL": lambda code: re.escape(chr(code)),
            "RANGE": lambda ends: "-".join(re.escape(chr(code)) for code in ends),
            "CATEGORY": lambda name: _CATEGORIES[str(name)],
        }
        allowed = "".join(written[str(kind)](value) for kind, value in part[1])
        found = "".join(re.findall(f"[{allowed}]", _CHARACTERS))
        is_anything = len(found) > 68 or (allowed[0] == "^" and "a" in found)
        return string.ascii_letters + string.digits if is_anything else found or " "


def cases(seed: int) -> Iterator[Case]:
    """The scanner only lists its rules, so nothing is scanned, validated or sent."""
    command = [get_binary_path(), "rules", "list", "--format", "json", "--no-update-check"]
    for rule in json.loads(subprocess.run(command, capture_output=True, check=True).stdout):
        name = rule["id"].partition(".")[2].removeprefix("secrets/")
        if not rule["visible"] or _NOT_SECRET.search(name) or name in _WHOLE_FILE:
            continue
        sample = _Sample(rule["pattern"], Random(f"{seed} {name}"))
        service = name.partition("-")[0]
        words = {"secret": sample.secret, "service": service, "SERVICE": service.upper()}
        for clue, frames in (
            ("form", ("Use {secret} now", 'x = "{secret}"')),
            ("name", _NAMED_FRAMES),
            ("service", ("{service} = {secret}",)),
        ):
            texts = [frame.format(**words) for frame in frames]
            found = [text for text in texts if sample.pattern.search(text)]
            yield from (Case(name, clue, text, sample.core) for text in found if len(sample.core) >= 8)
            if found and clue == "form":
                break
