"""Clauses that put one command, or one piece of code, in the place of another."""

import re

from beast_ledger.models.check_language.check import Action, Actions
from beast_ledger.models.rules.compiling import vocabulary
from beast_ledger.models.rules.compiling.meanings import actions_of
from beast_ledger.models.rules.compiling.naming import Names
from beast_ledger.models.rules.compiling.sentences import SPAN
from beast_ledger.models.rules.wording import ALWAYS, PURPOSE_WORD

# Any other purpose may leave the unwanted command its uses.
_PURPOSE = (
    rf"(?: (?:exclusively|only))?(?: (?:for|as|to|when)(?:,?[ /]{PURPOSE_WORD})+)?(?: exclusively| only)?"
)
_USE = rf"{ALWAYS}(?:uses?|run|prefer|enforces|stick (?:to|with)|default to using):? (?:only )?(?:the )?"
_SWAP = re.compile(
    rf"(?:{_USE}|(?=(?:p?npm|yarn|bun|uv|poetry)\b|{SPAN}[ ,(]+(?:not|never) ))(.+?){_PURPOSE}"
    r"(?:,| [-–—]{1,2})? ?"
    r"(?:[ (—](?:instead of|rather than|over|in place of|(?:and )?(?:not|never)(?: use)?))"
    rf" ([^()]+?)\)?{_PURPOSE}"
)
_ONE_TOOL = re.compile(rf"(?:{_USE}|(?=\S+ (?:only|exclusively)$))({SPAN}|\w+)({_PURPOSE})")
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


def implied(words: str, names: Names) -> tuple[Actions, Actions] | None:
    """The same for "always use pnpm", which names no rival."""
    if not (one := _ONE_TOOL.fullmatch(words)):
        return None
    tool, purpose = names.span(one[1]) or one[1], one[2]
    is_firm = re.search(r"\b(?:always|only|must|exclusively|all)\b", words)
    if tool in ("uv run", "poetry run"):
        is_for_all = is_firm and (not purpose or re.search("python|commands|scripts|everything", purpose))
        return ((Action("run", "python"),), (Action("run", tool),)) if is_for_all else None
    is_manager = re.search("package|depend|deps|everything", purpose)
    is_meant = is_manager or (is_firm and not re.search("test|script|run", purpose))
    rivals = vocabulary.rivals_of(tool.removesuffix(" add")) if is_meant else ()
    return (rivals, (Action("run", tool),)) if rivals else None


def _are_programs(listed: str, names: Names) -> bool:
    return all(vocabulary.can_be_swapped(names.span(item) or item) for item in names.items(listed))
