"""Reads a sentence's lists of commands and paths. A list is understood whole, or not at all."""

import re

from beast_ledger.models.check_language.check import Action, Actions
from beast_ledger.models.rules.compiling import vocabulary
from beast_ledger.models.rules.compiling.sentences import SPAN

LIST_BREAK = re.compile(r",? (?:or|and then|and|nor|then|followed by|&|\+) |, | ?/ ?")
# "or any other build command" adds nothing that could be checked, and takes nothing away.
OPEN_END = re.compile(
    r"(?:,? (?:or|and) (?:any|anything|similar|other)"
    r"(?: (?!(?:in|on|for|to|at|from|with|without|when|if|while|during|before|after|that|against)\b)"
    r"[a-z-]+){0,4}"
    r"|,? etc\.?)$"
)
_GIT_FLAGS: dict[str | None, str] = {"--no-verify": "skip hooks", "--amend": "amend"}
_PATH_ITEM = re.compile(
    r"(?P<folder>(?:(?:any|the|all) )?(?:(?:auto-?)?generated )?"
    r"(?:files?|code|anything|everything|contents?) "
    rf"(?:in|under|inside|within|of) )?(?:the |any )?(?:(?:auto-?)?generated )?(?P<span>{SPAN})"
    r"(?: (?P<noun>files?|director(?:y|ies)|folders?|dir))?"
)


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
        return LIST_BREAK.split(re.sub(r" (?:commands?|flags?|option|cli)$", "", OPEN_END.sub("", listed)))

    def commands(self, listed: str, is_sure: bool) -> Actions:
        found: list[Action] = []
        for item in self.items(listed):
            span = self.span(item)
            if span in _GIT_FLAGS:
                found += vocabulary.git_deed(_GIT_FLAGS[span])
            elif span and (command := vocabulary.command_in(span, is_sure)):
                found.append(command)
            elif vocabulary.is_program(item, is_sure):
                found.append(Action("run", item))
            elif deed := vocabulary.git_deed(self.spelled(item)):
                found += deed
            else:
                return ()
        return tuple(dict.fromkeys(found))

    def paths(self, listed: str) -> list[str]:
        items = [_PATH_ITEM.fullmatch(item) for item in re.split(r",? (?:or|and|nor) |, ", listed)]
        paths, is_folder = [], False
        for item in items:
            span = item and self.span(item["span"])
            if not item or not span:
                return []
            is_folder = is_folder or bool(item["folder"]) or (item["noun"] or "file")[:4] != "file"
            paths.append(vocabulary.path_in(span, is_folder and not re.search(r"\w\.\w+$", span)))
        return [path for path in paths if path] if all(paths) else []
