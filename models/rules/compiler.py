"""Compiles the common shapes of rule into checks.

A wrong check accuses the agent falsely, while a missing one only leaves a rule unscored. So a sentence is
compiled only if all of it is understood, and nothing near it makes an exception or a condition.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from beast_ledger.models.rules import vocabulary
from beast_ledger.models.rules.rule import ANY_EDIT, Action, Actions, Check
from beast_ledger.models.rules.sentences import is_ban, plain

_SPAN = r"`\d+`"
_CONDITION = re.compile(
    r"^(?:for|in|on|inside|within|under|with|to|before|after)\b"
    r"|\b(?:if|when|whenever|while|during|unless|except|only|once|until|mode|examples?|bad|wrong|optional"
    r"|windows|macos|linux|ci|production|prod|legacy|deprecated|phase|step|option|case|dockerfiles?)\b"
)
# Under these, a sentence that gives an order may be showing what not to do.
_MISTAKES = re.compile(
    r"(?i)[❌🚫⛔✗]|anti-?pattern|mistake|pitfall|\b(?:never|not|don['’]?ts?|avoid|forbidden)\b"
)
# What one part of a project requires is not required of work on another.
_ONE_PART = re.compile(
    r"(?i)`|\w/(?!\w)|\b(?:front-?end|back-?end|server|client|web|mobile|ios|android|api|ui|docs|database"
    r"|python|rust|go|java|typescript|javascript|swift|kotlin|terraform|release|deployment)\b"
)
_EXCEPTION = re.compile(
    r"\b(?:unless|except|exceptions?|ok|okay|fine|acceptable|allowed|permitted|optional|however|otherwise"
    r"|fall ?back|you (?:may|can)|only (?:if|when|for|in)"
    r"|if (?:you|it is|it's|needed|necessary|asked|the user))\b"
)
_HEDGE = re.compile(r"\b(?:if|when|without|until|but|only|for|on|in|first|ask)\b")
_UNLESS_ASKED = re.compile(
    r""",?\ \(?(?:(?:unless|until|except\ when)[ ]
        (?:(?:i|you|the\ user|user|they)(?:'m|'re|\ am|\ are|\ is|\ has|\ have)?\ )?
        (?:(?:explicitly|specifically|directly|expressly)\ )?
        (?:ask|request|tell|told|instruct|say|approve|direct)\w*
        (?:\ (?:you|to|do|it|so|for|by|the|user|me|explicitly|otherwise|that))*
      |without\ (?:(?:my|the|user's|user|explicit|explicitly|prior|being|first|an?)\ )*
        (?:permission|approval|confirmation|consent|asking|asked|told|request|instructions?)
        (?:\ (?:first|to|from|the|user|me))*)\)?""",
    re.VERBOSE,
)
_REASON = re.compile(
    r" [-–—]{1,2} |—|; |: (?!`)| \(|,? (?:because|since|as (?:it|this|they|these)|so (?:that|it|we|the))\b"
    r"|, (?=it |they |this |(?:always |just )?use )"
    r"| to (?:avoid|ensure|catch|keep|verify|prevent|make sure|confirm|check) "
)
_EMPHASIS = re.compile(
    r"\b(?:please|ever|directly|manually|by hand|yourself|automatically|on your own|at all|locally"
    r"|exclusively|under any circumstances?"
    r"|(?:in|for) (?:this|the) (?:project|repo|repository|codebase|workspace|monorepo))\b"
)
_SUBJECT = r"(?:(?:you|we|claude|agents?|the agent|this project|this repo) )?"
_NEVER = re.compile(
    _SUBJECT + r"(?:(?:must|should|shall|may) (?:not|never)|mustn't|never|do not|don't|dont|no) (.+)"
)
_BLOCKS = re.compile(r"(?:(?:this|the) (?:hook|script) )?(?:blocks?|denies|prevents?|rejects?|refuses) (.+)")
_IS_BANNED = re.compile(r"(.+) (?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|not allowed)")
_ALWAYS = _SUBJECT + r"(?:(?:must|should) )?(?:always )?(?:(?:make sure|be sure|remember) to )?"
_PURPOSE = r"(?: (?:for|as) (?:the |all |our )?(?:package|dependency) manage(?:r|ment))?"
_SWAP = re.compile(
    rf"{_ALWAYS}(?:only )?(?:uses?|run) (.+?){_PURPOSE},? "
    r"\(?(?:instead of|rather than|(?:and )?(?:not|never)(?: use)?)"
    rf" ([^()]+?)\)?{_PURPOSE}"
)
_ONE_MANAGER = re.compile(rf"{_SUBJECT}(?:must )?(?:always|only) use ({_SPAN}|\w+){_PURPOSE}")
_NO_CHANGES = re.compile(r"(?:edit|modify|change)(?: or \w+)? (?:any (?:files?|code)|files|anything)")
_INSTEAD = re.compile(rf"{_ALWAYS}(?:just |instead,? )?(?:use|run) ({_SPAN}|[\w-]+)(?: instead)?")
_RUN = re.compile(r"(use|using|run|running|execute|call|invoke|do|pass|start) (?:the |any )?(.+)")
_EDIT = r"(?:(?:hand-)?edit(?:s to|ing)?|modify(?:ing)?|change|touch|writes? to|alter)"
_READ = r"(?:read(?:s of|ing)?|open|access|view|cat)"
_ON_PATHS = re.compile(
    rf"(?P<verbs>(?:{_EDIT}|{_READ})(?:(?:,? or |,? and |, |/)(?:{_EDIT}|{_READ}|delete|commit|print))*) "
    r"(?P<folder>(?:(?:any |the )?(?:generated )?(?:files?|code|anything) (?:in|under|inside) ))?(?:the )?"
    r"(?P<paths>.+?)(?: (?P<noun>files?|director(?:y|ies)|folders?))?"
)
_ATTRIBUTION = re.compile(
    r"(?:add|include|put|use|append) (?:an? |any |the )?(?:\S+ ){0,6}?['\"]?"
    r"(?:co-?authored-by|generated with claude|"
    r"(?:claude|claude code|ai) (?:attribution|as (?:an? )?co-?author))"
    r"\S*(?: \S+){0,14}"
)
_MOMENTS = {
    r"before (?:you |every |each |any |a |making a |creating a )?commit(?:s|ting)?"
    r"(?: (?:any |your )?(?:changes|code|anything))?": "git commit",
    r"before (?:you |every |each |any )?push(?:es|ing)?(?: (?:any |your )?(?:changes|code))?": "git push",
    r"before (?:you )?(?:open|creat|submitt?)(?:e|ing)? (?:a |any |the )?"
    r"(?:pr|pull request)s?": "gh pr create",
}
_AFTER_CHANGES = re.compile(
    r"after (?:you )?(?:(?:making|make|every|each|any|all|your) )*"
    r"(?:code )?(?:changes?|edits?|modifications?)"
    r"|after (?:editing|modifying|changing) (?:any )?(?:code|files)|after you finish(?: work)?"
    r"|before (?:you )?(?:finish(?:ing)?|completing)(?: (?:a|any|the|your) (?:task|work))?"
)
_BEFORE_CHANGES = re.compile(
    r"before (?:you )?(?:editing|(?:making|make) (?:any )?(?:code )?(?:changes|edits))"
)
_DO_AT = re.compile(rf"{_ALWAYS}(run|execute|read|check) (.+?),? ((?:before|after) .+)")
_AT_DO = re.compile(rf"((?:before|after) [^,:]+)[,:] {_ALWAYS}(?:(run|execute|read|check):? )?(.+)")
_DO_FIRST = re.compile(
    rf"{_SUBJECT}(?:must always|must|always) (?:first run|start by running|run) ({_SPAN})(?: first)?"
)
_PARAPHRASES = (
    (
        r"^(?:only (.+?)|(.+?) only) (?:if|when) (?=(?:\w+ ){0,3}(?:ask|request|told|tell))",
        r"never \1\2 unless ",
    ),
    (r"(?<!to )(?:ensure|make sure) (?:that )?((?:all )?(?:the )?tests) pass", r"run \1"),
    (r",? and fix (?:any|all)(?: (?:errors|failures|issues|warnings|problems|or|and|pending))+", ""),
    (r"\brun both ", "run "),
    # "the tests (`make test`)" names a command twice.
    (rf"\b(run|start|or) (?:(?!or |and )[a-z]+ ){{1,3}}\(({_SPAN}(?:, {_SPAN})*)\)", r"\1 \2"),
    (rf"\brun (?:the |all )?[a-z]+ (?:with|using|via) ({_SPAN})(?= before| after)", r"run \1"),
    (r" or (?:run|use) (?=`)", " or "),
)
_LIST_BREAK = re.compile(r",? (?:or|and|nor|and then|then) |, | ?/ ?")


class Setting(NamedTuple):
    """Where a sentence stands."""

    kind: str = "rules"
    headings: Sequence[str] = ()
    leads: Sequence[str] = ()
    listed_under: str = ""  # The heading or lead that it completes, such as "Never:".
    neighbours: Sequence[str] = ()


def compile_rule(sentence: str, setting: Setting) -> tuple[Check, ...]:
    over = [text for text in (*setting.headings, *setting.leads) if text != setting.listed_under]
    if any(len(text) > 300 or _CONDITION.search(plain(text).words) for text in over):
        return ()
    if any(_EXCEPTION.search(plain(text).words) for text in setting.neighbours):
        return ()
    words, spans = plain(sentence)
    label, colon, rest = words.partition(": ")
    if colon and re.fullmatch(r"[\w /&-]{1,30}", label) and not re.match("before|after", label):
        if _CONDITION.search(label):
            return ()
        words = f"never {rest}" if is_ban(label) else words if _NEVER.match(label) else rest
    if setting.listed_under:
        words = _completed(words, plain(setting.listed_under).words)
    words = " ".join(_EMPHASIS.sub("", words).split()).replace(" ,", ",")
    if not _NEVER.match(words) and any(map(_MISTAKES.search, (*over[-1:], sentence[:4]))):
        return ()
    checks = _Sentence(spans, setting).checks(words)
    scopes = [*over[len(setting.headings) > 1 :], label if colon and "`" not in label else ""]
    return () if checks and checks[0].require and any(map(_ONE_PART.search, scopes)) else checks


def _completed(words: str, lead: str) -> str:
    if "`" in lead:
        return ""
    if not is_ban(lead):
        moment = re.search(r"(?:before|after) .+?(?=,|$| (?:always |you must )?run\b)", lead)
        return f"{moment[0]}, {words}" if moment else ""
    if _NEVER.match(words):
        return words
    verb = re.search(r"\b(?:edit|modify|touch)\b", lead)
    return "" if "avoid" in lead else f"never {verb[0]} {words}" if verb else f"never {words}"


class _Sentence:
    def __init__(self, spans: list[str], setting: Setting) -> None:
        self._spans = spans
        self._setting = setting

    def checks(self, words: str) -> tuple[Check, ...]:
        for pattern, replacement in _PARAPHRASES:
            words = re.sub(pattern, replacement, words)
        words, waivers = _UNLESS_ASKED.subn("", words)
        cuts = [(words[: cut.start()], words[cut.end() :]) for cut in _REASON.finditer(words)]
        for main, reason in [(words, ""), *cuts[:3]]:
            instead = self._instead(reason)
            if not instead and (_EXCEPTION.search(reason) or _HEDGE.search(reason) or "`" in reason):
                continue
            if forbidden := self._forbidden(main, instead):
                instead = instead or next(filter(None, map(_offered, self._setting.neighbours)), ())
                is_swap = all(action.verb == "run" for action in forbidden)
                return (Check(forbidden, instead if is_swap else (), unless_asked=bool(waivers)),)
            if swap := self._swap(main):
                return (Check(*swap, unless_asked=bool(waivers)),)
            if not waivers and (required := self._required(main)):
                return required
        return ()

    def _span(self, item: str) -> str | None:
        return self._spans[int(item[1:-1])] if re.fullmatch(_SPAN, item) else None

    def _commands(self, listed: str, is_sure: bool) -> Actions:
        """All that are listed, or none."""
        found: list[Action] = []
        for item in _LIST_BREAK.split(re.sub(r" (?:commands?|flags?|option)$", "", listed)):
            span = self._span(item)
            if (span or item) == "--no-verify":
                found += vocabulary.git_deed("skip hooks")
            elif span and (command := vocabulary.command_in(span, is_sure)):
                found.append(command)
            elif vocabulary.is_program(item):
                found.append(Action("run", item))
            elif item.startswith(("git ", "force")) and (deed := vocabulary.git_deed(item)):
                found += deed
            elif re.fullmatch(r"git [a-z-]+(?: --?[a-z-]+)+", item):
                found.append(Action("run", item))
            else:
                return ()
        return tuple(dict.fromkeys(found))

    def _instead(self, words: str) -> Actions:
        offer = _INSTEAD.fullmatch(words.rstrip(")"))
        return self._commands(offer[1], True) if offer else ()

    def _are_programs(self, listed: str) -> bool:
        return all(vocabulary.can_be_swapped(self._span(item) or item) for item in _LIST_BREAK.split(listed))

    def _swap(self, words: str) -> tuple[Actions, Actions] | None:
        if one := _ONE_MANAGER.fullmatch(words):
            manager = self._span(one[1]) or one[1]
            rivals = vocabulary.rivals_of(manager)
            return (rivals, (Action("run", manager),)) if rivals else None
        if not (swap := _SWAP.fullmatch(words)):
            return None
        is_sure = self._are_programs(swap[1]) and self._are_programs(swap[2])
        wanted, unwanted = self._commands(swap[1], is_sure), self._commands(swap[2], is_sure)
        return (unwanted, wanted) if wanted and unwanted and set(wanted).isdisjoint(unwanted) else None

    def _forbidden(self, words: str, instead: Actions) -> Actions:
        ban = _NEVER.fullmatch(words) or _IS_BANNED.fullmatch(words)
        if not ban and self._setting.kind == "hook":
            ban = _BLOCKS.fullmatch(words)
        if not ban:
            return ()
        deed = ban[1]
        if _NO_CHANGES.fullmatch(deed) and self._setting.kind == "agent":
            return (ANY_EDIT,)
        if paths := _ON_PATHS.fullmatch(deed):
            return self._on_paths(paths)
        if run := _RUN.fullmatch(deed):
            is_sure = run[1].startswith(("run", "execute")) or (bool(instead) and self._are_programs(run[2]))
            if commands := self._commands(run[2], is_sure):
                return commands
        return self._commands(deed, False) or self._git_deeds(deed)

    def _git_deeds(self, deed: str) -> Actions:
        spelled = re.sub(_SPAN, lambda span: (self._span(span[0]) or "").lower(), deed)
        if _ATTRIBUTION.fullmatch(spelled) and not re.search(
            r"\b(?:if|when|unless|except|for|without|(?:to|in) (?:pull|prs?|code))\b", spelled
        ):
            who = "claude*" if re.search(r"\b(?:claude|ai)\b", spelled) else ""
            trailers = {
                "generated with": "*generated?with*claude*",
                "author|attribution": f"*co-authored-by:*{who}",
            }
            return tuple(
                Action("run", f"git commit {glob}")
                for cue, glob in trailers.items()
                if re.search(cue, spelled)
            )
        if whole := vocabulary.git_deed(spelled):
            return whole
        items = _LIST_BREAK.split(spelled)
        deeds = [vocabulary.git_deed(item) for item in items]
        # In "commit or push to main" the branch goes with both, and a commit's branch is not in its call.
        if not all(deeds) or re.search(r"\b(?:main|master)\b", spelled) or " and " in spelled:
            return ()
        return tuple(action for each in deeds for action in each)

    def _on_paths(self, match: re.Match[str]) -> Actions:
        is_folder = bool(match["folder"]) or (match["noun"] or "file")[:4] != "file"
        paths = []
        for item in re.split(r",? (?:or|and) |, ", match["paths"]):
            span = self._span(item) or (item if re.fullmatch(r"\.env|\w+-lock\.\w+|[a-z]+/", item) else "")
            paths.append(vocabulary.path_in(span, is_folder and not re.search(r"\w\.\w+$", span)))
        verbs = [
            verb for verb, words in (("edit", _EDIT), ("read", _READ)) if re.search(words, match["verbs"])
        ]
        return tuple(Action(verb, path) for verb in verbs for path in paths if path) if all(paths) else ()

    def _required(self, words: str) -> tuple[Check, ...]:
        if self._setting.kind in ("skill", "agent") and (first := _DO_FIRST.fullmatch(words)):
            return tuple(Check(require=(action,)) for action in self._commands(first[1], True))
        if match := _DO_AT.fullmatch(words):
            verb, listed, moment = match.groups()
        elif match := _AT_DO.fullmatch(words):
            moment, verb, listed = match.groups()
        else:
            return ()
        if verb == "read":
            path = vocabulary.path_in(self._span(listed) or "")
            is_loaded_anyway = not path or re.search(r"CLAUDE|AGENTS|\*", path)
            if is_loaded_anyway or not _BEFORE_CHANGES.fullmatch(moment):
                return ()
            return (Check(require=(Action("read", path or ""),), before=(ANY_EDIT,)),)
        needs = self._needs(listed, verb in ("run", "execute"))
        if _AFTER_CHANGES.fullmatch(moment):
            return tuple(Check(require=need, after=(ANY_EDIT,)) for need in needs)
        before = self._moment(moment)
        return tuple(Check(require=need, before=before) for need in needs if before)

    def _needs(self, listed: str, is_sure: bool) -> list[Actions]:
        """Each is needed, and any action of one will do."""
        needs: list[Action | None] = []
        for item in _LIST_BREAK.split(listed):
            if span := self._span(item):
                needs += [vocabulary.command_in(part.strip(), is_sure) for part in span.split("&&")]
            else:
                needs.append(vocabulary.check_named(item) if is_sure else None)
        found = tuple(need for need in needs if need)
        if len(found) < len(needs) or any(need.subject.startswith("cd ") for need in found):
            return []
        return [found] if re.search(r" or |/", listed) else [(need,) for need in found]

    def _moment(self, words: str) -> Actions:
        if named := re.fullmatch(rf"before (?:running |you run )?({_SPAN})", words):
            return self._commands(named[1], False)
        found = [
            next((run for when, run in _MOMENTS.items() if re.fullmatch(when, f"before {part}")), None)
            for part in words.removeprefix("before ").split(" or ")
        ]
        return tuple(Action("run", command) for command in found if command) if all(found) else ()


def _offered(neighbour: str) -> Actions:
    """The command in a sentence such as "Use `pnpm` instead"."""
    words, spans = plain(neighbour)
    return _Sentence(spans, Setting())._instead(words) if "instead" in words else ()
