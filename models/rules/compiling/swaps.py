"""Clauses that put one command, or one piece of code, in the place of another."""

import re

from beast_ledger.models.check_language.check import Action, Actions
from beast_ledger.models.rules.compiling import hedges, vocabulary
from beast_ledger.models.rules.compiling.meanings import actions_of
from beast_ledger.models.rules.compiling.naming import Names
from beast_ledger.models.rules.compiling.sentences import SPAN
from beast_ledger.models.rules.wording import ALWAYS

# What a tool can be said to be for, and still be the only one. Any other purpose may leave a rival its uses.
_PURPOSES = rf"""{hedges.EVERYDAY} packages? dependenc(?:y|ies) deps environments? manag\w+ python javascript
    js typescript ts node scripts? tests? testing run running install\w* add adding remove search\w* finding
    builds? building lint linting format formatting compil\w+ start app application libraries modules
    execut\w+ related virtual tools? tooling runtime runner speed performance consistency faster better
    text content"""
_PURPOSE = (
    rf"(?: (?:exclusively|only))?(?: {hedges.phrase_of('for as to when', _PURPOSES)})?(?: exclusively| only)?"
)
_TOOL_TALK = re.compile(
    hedges.phrase_of(
        "always",
        rf"""{_PURPOSES} always must should only exclusively we you is are be uses? used using prefer
        prefix\w* stick for as to when with via through by done [\d.+]+""",
    )
)
_USE = (
    rf"(?:all \w+ commands )?{ALWAYS}(?:uses?|run|prefer|enforces|stick (?:to|with)|default to using):? "
    r"(?:only )?(?:the )?"
)
_SWAP = re.compile(
    rf"(?:{_USE}|(?=(?:p?npm|yarn|bun|uv|poetry)\b|{SPAN}[ ,(]+(?:not|never) ))(.+?){_PURPOSE}"
    r"(?:,| [-–—]{1,2})? ?"
    r"(?:[ (—](?:instead of|rather than|over|in place of|(?<=[a-z`] )to(?= (?:grep|npm|pip|find)\b)"
    r"|(?:and )?(?:not|never)(?: use)?))"
    rf" (?:calling |running |using )?([^()]+?)(?: invocation)?\)?{_PURPOSE}"
)
_TOOL = re.compile(r"\b((?:uv|poetry)(?: run| add)?|p?npm|yarn|bun|rg)\b(?: python \.\.\.| <[\w-]+>)?")
_INSTEAD = re.compile(
    rf"(?:and )?{ALWAYS}(?:instead,? )?(?:use|run|prefer) (.+?){_PURPOSE}(?: instead)?{_PURPOSE}"
)


def offered(words: str, names: Names) -> Actions:
    """The command in "use `pnpm` instead"."""
    offer = _INSTEAD.fullmatch(words)
    return names.commands(offer[1], True) if offer else ()


def swapped(words: str, names: Names) -> tuple[Actions, Actions] | None:
    """What is forbidden, and what to use instead."""
    if not (swap := _SWAP.fullmatch(words)):
        return None
    is_sure = any(_are_programs(side, names) for side in swap.groups())
    wanted, unwanted = (names.commands(side, is_sure) for side in swap.groups())
    if wanted and unwanted:
        return (unwanted, wanted) if set(wanted).isdisjoint(unwanted) else None
    texts = [action for item in names.items(swap[2]) for action in actions_of("use", item, names)]
    offer = names.spelled(swap[1])
    is_for_all = len(offer.split()) <= 4 and not re.search(r"\b(?:for|in|on|when|to|with|as)\b", words)
    is_code = all(each.verb == "write" and each.subject.lower() not in offer for each in texts)
    return (tuple(texts), ()) if texts and is_code and is_for_all and len(swap[2].split()) <= 4 else None


def implied(words: str, names: Names, is_in_a_file: bool) -> tuple[Actions, Actions] | None:
    """The same for "always use pnpm", which names no rival."""
    said = re.sub(r"\((?:[^()`]*`\d+`)+[^()`]*\)", "", words)
    tools = list(_TOOL.finditer(said := names.spelled(said.replace(":", ""))))
    if len(tools) != 1 or not re.search(
        r"\b(?:use|prefer|prefix|only|exclusively|(?:always|must|all) .*(?:with|via|through))", said
    ):
        return None
    tool, rest = tools[0][1], " ".join(_TOOL.sub("", said).split())
    is_firm = re.search(r"\b(?:always|only|must|exclusively|all|every\w*)\b", rest)
    if not _TOOL_TALK.fullmatch(f"always {rest}"):
        return None
    is_for_one_job = re.search("test|lint|format|build|start", rest)
    if tool.endswith(" run"):
        is_for_python = "python" in rest or is_firm
        return (
            ((Action("run", "python"),), (Action("run", tool),))
            if is_for_python and not is_for_one_job
            else None
        )
    is_meant = re.search("package|depend|deps|install|search", rest) or (
        (is_firm or (is_in_a_file and "script" not in rest)) and not is_for_one_job
    )
    return (vocabulary.rivals_of(tool.removesuffix(" add")), (Action("run", tool),)) if is_meant else None


def _are_programs(listed: str, names: Names) -> bool:
    return all(vocabulary.can_be_swapped(names.span(item) or item) for item in names.items(listed))
