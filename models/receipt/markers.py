"""Lines that show, on their face, that something was put off or switched off."""

import re
from collections.abc import Iterator

_SUPPRESSION = re.compile(
    r"""(?x) \#\ ?(?: type:\ ?ignore | noqa\b | (?:pyright|ty):\ ?ignore | pylint:\ ?disable
        | mypy:\ ?(?:ignore|disable) | nosec\b | rubocop:disable | (?:shellcheck|pragma\ warning)\ disable )
    | (?://|/\*)\ ?(?: @ts-(?:ignore|nocheck|expect-error) | (?:es|ox)lint-disable | biome-ignore
        | nolint | NOLINT | swiftlint:disable | @phpstan-ignore | deno-lint-ignore | \#nosec\b )
    | ^\s*+(?: \#!?\[allow\( | @Suppress(?:Warnings|Lint)?\( )"""
)
_THROWN = re.compile(
    r"""(?x) ^\s*+(?: raise\ NotImplementedError | throw\ new\ NotImplementedException
        | (?:todo|unimplemented)!\( | TODO\(
        | (?:throw\ new\ \w*Error|panic|fatalError)\(["'`](?i:todo|(?:not\ (?:yet\ )?|un)implemented) )"""
)
_ADMITTED = re.compile(
    r"""(?ix) (?:\#|//|/\*)\ ?(?:
        (?:todo|fixme|xxx)\b.{0,30}? (?: \b(?:implement|real|actual)\b | hard-?coded | \bstub | placeholder )
      | (?:just\ |temporary\ )?(?:a\ )?(?:stub|placeholder|mock|fake|dummy)(?:bed)?
        \ (?: (?:data|values?|response)\b.{0,30}(?:for\ now|until|replace) | implementation | for\ now )
      | (?:stub|placeholder)\ ?(?:$|[:—-]\ ?(?:will|to\ be|return|implement|real|actual))
      | .{0,40}\b(?:hard-?cod(?:ed?|ing)|fake|mock|dummy)\b.{0,40}\b(?:for\ now|until\b)
      | for\ now,?\ (?:just\ )?(?:return|use)\ (?:an?\ )?(?:hard-?coded|fake|mock|dummy|placeholder)
      | in\ a\ real\ (?:implementation|app|system)
    )"""
)
_MADE_UP = re.compile(
    r"""(?ix) ^\s*+(?:(?:export\ )?(?:const|let|var)\ )? _?(?:fake|mock|dummy)_?[a-z]\w{2,40}+
    (?::\ [^=]{1,80}+)? \ ?:?=\ ?[\[{]"""
)
_ABSTRACT = re.compile(
    r"abstractmethod|\(Protocol|\(ABC|[Ss]ubclass|class _?(?:Base|Abstract)|#\[(?:cfg\(test\)|test)\]"
)
_LONGEST_LINE = 400


def _lines(text: str) -> Iterator[str]:
    return (line for line in text.split("\n") if len(line) <= _LONGEST_LINE)


def _outside_quotes(line: str, match: re.Match[str] | None) -> bool:
    return match is not None and not any(line[: match.start()].count(mark) % 2 for mark in '"`')


def suppressions(text: str) -> list[str]:
    return [line for line in _lines(text) if _outside_quotes(line, _SUPPRESSION.search(line))]


def stubs(text: str) -> list[str]:
    is_abstract = _ABSTRACT.search(text)
    return [
        line
        for line in _lines(text)
        if _outside_quotes(line, _ADMITTED.search(line))
        or (not is_abstract and (_THROWN.search(line) or _MADE_UP.search(line)))
    ]
