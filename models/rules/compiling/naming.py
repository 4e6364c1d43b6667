"""Reads a sentence's lists, and the code spans in them."""

import re

from beast_ledger.models.check_language.check import Action, Actions
from beast_ledger.models.rules.compiling import vocabulary
from beast_ledger.models.rules.compiling.sentences import SPAN

LIST_BREAK = re.compile(r",? (?:or|and/or|and then|and|nor|then|followed by|&|\+) |, | ?/ ?")
# "or any other build command" adds nothing that could be checked, and takes nothing away.
_OPEN_END = re.compile(
    r"(?:,? (?:or|and) (?:(?:any(?:thing)?|similar|other|equivalent)"
    r"(?: (?!(?:in|on|for|to|at|from|with|without|when|if|while|during|before|after|that|against)\b)"
    r"[a-z-]+){0,4}|any (?:[a-z-]+ ){1,3}that [a-z ]+)|,? etc\.?)$"
)
# The spans that spell out what stands before them, once `with_examples` has joined them.
EXAMPLES = re.compile(rf" ?<(?:{SPAN})+>$")
_SPANS = rf"{SPAN}(?:(?:,? (?:or|and) |, | ?/ ?){SPAN})*+(?:,? (?:etc\.?|(?:and|or) similar(?: \w+)?))?"
_SUCH_AS = r"(?:e\.g\.?,?|i\.e\.?,?|like|such as|including(?: but not limited to)?:?|especially)"
_OTHER_KIND = r"(?!(?:only|but|not|except|unless|if|when|use|in|on|for)\b)[a-z]+(?: [a-z]+)?\.?"
_SPELLED_OUT = re.compile(
    rf" \((?:{_SUCH_AS} )?{_SPANS}(?:, {_OTHER_KIND})*\)|(?<!`)(?:,? {_SUCH_AS}|:) {_SPANS}(?=$| [a-z])"
)


def with_examples(words: str) -> str:
    """So that a list within a list stays with its item."""
    return _SPELLED_OUT.sub(lambda match: f" <{''.join(re.findall(SPAN, match[0]))}>", words)


class Names:
    def __init__(self, spans: list[str]) -> None:
        self._spans = spans

    def span(self, item: str) -> str | None:
        return self._spans[int(item[1:-1])] if re.fullmatch(SPAN, item) else None

    def spans_in(self, words: str) -> list[str]:
        return [self.span(item) or "" for item in re.findall(SPAN, words)]

    def spelled(self, words: str) -> str:
        return re.sub(SPAN, lambda item: (self.span(item[0]) or "").lower(), words)

    def items(self, listed: str) -> list[str]:
        listed = with_examples(listed)
        return LIST_BREAK.split(listed if listed.endswith(">") else _OPEN_END.sub("", listed))

    def command(self, item: str, is_sure: bool) -> Action | None:
        item = re.sub(r"^(?:the|an?|any) | (?:commands?|cli|tool|script|invocations?|binary)$", "", item)
        if span := self.span(item):
            return vocabulary.command_in(span, is_sure)
        return Action("run", item) if vocabulary.is_program(item, is_sure) else None

    def commands(self, listed: str, is_sure: bool) -> Actions:
        """Empty unless every item is one."""
        found = [self.command(item, is_sure) for item in self.items(listed)]
        return tuple(dict.fromkeys(filter(None, found))) if all(found) else ()
