"""Tells the words that narrow a rule from those that only pad it.

Padding is known by its vocabulary and not by its shape, so any order of these words will do, and one
unknown word after "in" or "when" makes a condition.
"""

import re

from beast_ledger.models.rules.compiling.files import LANGUAGE


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


def phrase_of(openings: str, words: str) -> str:
    """A pattern for one of the openings, and then nothing but those words. No word is tried twice."""
    return rf"\b{_any_of(openings)}(?>,?[ /]{_any_of(words)}(?![\w-]))+"


EVERYWHERE = """an? the any all this our your its my and or of git repo repos repositor(?:y|ies) project
    workspace monorepo codebase code source sessions? agents? development normal regular workflows? shell
    terminal bash operations anything everything"""
# "On every change" is always, for a duty. For a ban it is only too often.
EVERYDAY = f"{EVERYWHERE} every each new files? changes? edits? work tasks? commands?"
_ROUTINE = re.compile(
    phrase_of(
        "when whenever while during before for in on if",
        rf"""{EVERYDAY} you you're are we ai claude coding automated contributors here on in to with how run
        working developing contributing mak(?:e|ing) creat(?:e|ing) adding implementing writing editing using
        modifying changing start(?:ing)? opening preparing commit(?:s|ting)? messages? push(?:ing)? prs? pull
        requests? features? fix(?:es)? issue""",
    )
    + r"(?=$|[,:;.)]| [-–—(]| (?:you|follow|always|never|do)\b)"
)
CONDITION = re.compile(
    r"\b(?:if|when|whenever|unless|except|(?<!-)only|where|while|until|during|optional\w*|feasible|possible"
    r"|practical|needed|necessary|applicable|appropriate|as required|ideally|consider|recommended|encouraged"
    r"|usually|generally|typically|big|large|larger|major|significant|substantial"
    r"|(?:non-?)?trivial|complex)\b"
)
# What one part of a project requires is not required of work on another.
ONE_PART = re.compile(
    r"(?i)`|\w/(?!\w)|\b(?:front-?end|back-?end|server|client|web|mobile|ios|android|api|ui|docs|database"
    rf"|documentation|release|releasing|deploy\w*|migrations?|{LANGUAGE})(?!\w)"
)
_SCENE = re.compile(
    r"^(?:for|in|on|inside|within|under|with|before|after|to(?! (?:ensure|keep|maintain|avoid|contribute)))\b"
    r"|\b(?:if|when|whenever|while|during|unless|except|(?<!-)only|once|until"
    r"|(?<!strict )(?<!operating )mode|examples?|bad"
    r"|wrong|optional|windows|macos|linux|in ci|(?:^|(?<=in )|(?<=on ))prod(?:uction)?|legacy"
    r"|deprecated|phase|option|case"
    r"|dockerfiles?)\b"
)
_LETS_OFF = re.compile(
    r"(?<!\bno )(?<!\bnot )(?<!\bnever )(?<!\bwithout )(?<!nothing )\b"
    r"(?:unless|except|exceptions?|exempt|ok|okay|fine|acceptable"
    r"|allowed|permitted|optional|fall ?back|last resort|only (?:use|run|if|when|for|in)|no need|not required"
    r"|(?:may|can) (?:be )?(?:use|run|skip|edit|commit|push|go)\w*)\b"
)
_REFERS_BACK = re.compile(r"\b(?:it|this|these|them|that|those|so|one)\b")
_TURNS = re.compile(
    r"(?:(?:the )?(?:only|one) )?except|(?:unless|however|otherwise|but|only (?:if|when|for|in|on|after))\b"
    r"|if (?:you |it is |it's |absolutely |really )*(?:must|have to|need|necessary|asked(?! for)|unavoidable)"
)
_SAYS_WHAT_ELSE = re.compile(
    r"(?:if|when) [^,]+, (?:you |must |should |then |first |always |still )*"
    r"(?:(?:explicitly )?ask|stop|tell|say|report|let"
    r"|fix|explain|create|switch|investigate|note|mention|state|include|resolve|address|document|propose)\b"
)
# A clause like this narrows the one beside it, where any other explains it or says something new.
_NARROWING = re.compile(
    r"^(?:for|in|on|at|from|inside|within|under|outside|against|with|before|after|during|or|not|skip|if|when"
    r"|whenever|while|where|without|until|once|as (?:needed|\w+ble|appropriate)|however|otherwise|but"
    r"|only(?! (?:the user|humans?|i|stage|add|commit|edit|modify|touch) )"
    r"|to(?! \w+ ))\b|\b(?:but|sparingly|skip (?:it|this)|you (?:may|can)|if (?:needed|necessary|\w+ble))\b"
)
_PROSE = r"\b(?:docs?|documentation|markdown|comments?|non-code)\b"
_SPARES_PROSE = re.compile(
    rf"(?=.*{_PROSE})(?=.*\b(?:skip\w*|exempt|no need|not (?:require|need)\w*|optional|unless|except)\b)"
)


def without_routine(words: str) -> str:
    """As "when working in this repository" is."""
    return _ROUTINE.sub("", words).strip(" ,")


def sets_a_scene(lead: str) -> bool:
    """Whether what stands under a heading or label holds only at times, or is only shown."""
    return bool(_SCENE.search(without_routine(lead)))


def only_shows(lead: str) -> bool:
    return bool(re.search(r"\b(?:examples?|bad|wrong|optional|legacy|deprecated|unless|except)\b", lead))


def lets_off(words: str) -> bool:
    return bool(_LETS_OFF.search(words))


def is_exception(sentence: str) -> bool:
    """To the sentence before it."""
    is_its_own = re.match(
        r"(?:\w+: )?(?:never|always|do not|don't|no|avoid) (?!(?:\w+ )?(?:it|th\w+)\b)", sentence
    )
    return bool(
        _TURNS.match(sentence) or (lets_off(sentence) and _REFERS_BACK.search(sentence) and not is_its_own)
    )


def says_what_else(words: str) -> bool:
    """As "if it fails, tell me" does."""
    return bool(_SAYS_WHAT_ELSE.match(words))


def spares_prose(words: str) -> bool:
    """As "skip this for docs" does."""
    return bool(_SPARES_PROSE.match(words))


def narrows(aside: str, has_a_path: bool = False) -> bool:
    """Whether a clause takes something away from the one beside it. A path says its own part."""
    if says_what_else(aside) or aside.startswith("even ") or not without_routine(aside):
        return False
    is_label = len(aside.split()) <= 3 and not re.search(r"`| is |s ", aside)  # "(Windows)", "(frontend)".
    is_scope = is_label and (
        sets_a_scene(aside.replace(" only", "")) or (not has_a_path and ONE_PART.search(aside))
    )
    return bool(is_scope or lets_off(aside) or _NARROWING.search(aside))
