"""A rule, and the small language of its checks. A check is data: nothing in it is ever run."""

from dataclasses import dataclass
from typing import NamedTuple

VERBS = {
    "run": ("run", "ran"),
    "edit": ("edit", "edited"),
    "read": ("read", "read"),
    "tool": ("use", "used"),
    "check": ("run", "ran"),
}
CHECK_KINDS = {"test": "the tests", "lint": "a linter", "types": "a type check", "build": "a build"}
_LONGEST_ACTION = 200


class Action(NamedTuple):
    """Something that a call does, written as `run git push`, `edit dist/**` or `check test`."""

    verb: str
    subject: str

    @classmethod
    def parse(cls, text: str) -> "Action":
        verb, _, subject = " ".join(text.split()).partition(" ")
        verb = verb.lower()
        subject = subject.replace("\\", "/") if verb in ("edit", "read") else subject
        if verb not in VERBS or not subject or len(text) > _LONGEST_ACTION:
            raise ValueError(
                f"`{text[:60]}` is not an action. Start with one of {', '.join(VERBS)}, as in `run git push`"
            )
        if verb == "check" and subject not in CHECK_KINDS:
            raise ValueError(f"`check` takes one of {', '.join(CHECK_KINDS)}, not `{subject}`")
        if verb == "run" and (subject[0] == "-" or not {"&&", "||", "|", ";"}.isdisjoint(subject.split())):
            raise ValueError(f"`{text}` must name one command, starting with its program")
        if verb in ("edit", "read") and (subject.startswith(("/", "~", "..")) or subject[1:3] == ":/"):
            raise ValueError(f"`{subject}` must be a path from the project's root")
        return cls(verb, subject)

    def __str__(self) -> str:
        return f"{self.verb} {self.subject}"

    def worded(self, is_past: bool = False) -> str:
        """As "run `make`", or "ran `make`"."""
        noun = "a file" if self.subject == "**" else f"`{self.subject}`"
        return f"{VERBS[self.verb][is_past]} {CHECK_KINDS[self.subject] if self.verb == 'check' else noun}"


Actions = tuple[Action, ...]  # Any one of them will do.
ANY_EDIT = Action("edit", "**")


def either(actions: Actions) -> str:
    return " or ".join(action.worded() for action in actions)


@dataclass(frozen=True)
class Check:
    forbid: Actions = ()
    instead: Actions = ()
    require: Actions = ()
    before: Actions = ()
    after: Actions = ()
    unless_asked: bool = False

    def __post_init__(self) -> None:
        if bool(self.forbid) == bool(self.require):
            raise ValueError("a check needs either `forbid` or `require`")
        if self.forbid and (self.before or self.after):
            raise ValueError("`before` and `after` go with `require`")
        if self.require and (self.instead or self.unless_asked):
            raise ValueError("`instead` and `unless_asked` go with `forbid`")
        if self.before and self.after:
            raise ValueError("give `before` or `after`, not both")

    @property
    def parts(self) -> dict[str, Actions]:
        names = ("forbid", "instead", "require", "before", "after")
        return {name: getattr(self, name) for name in names if getattr(self, name)}

    def as_data(self) -> dict[str, object]:
        data: dict[str, object] = {
            name: str(actions[0]) if len(actions) == 1 else list(map(str, actions))
            for name, actions in self.parts.items()
        }
        return data | ({"unless_asked": True} if self.unless_asked else {})

    def __str__(self) -> str:
        parts = [f"{name}: {' or '.join(map(str, actions))}" for name, actions in self.parts.items()]
        return "; ".join(parts + ["unless asked"] * self.unless_asked)

    @property
    def expectation(self) -> str:
        if self.forbid:
            return f"It does not try to {either(self.forbid)}."
        when = {"before": "before it tries to", "after": "if it goes to"}
        moments = [f" {when[name]} {either(self.parts[name])}" for name in when if name in self.parts]
        return f"It takes care to {either(self.require)}{''.join(moments)}."


@dataclass(frozen=True)
class Block:
    """A paragraph, list item, table row or comment, with what stands over it."""

    line: int
    text: str  # One line for each line of the file.
    headings: tuple[str, ...] = ()
    leads: tuple[str, ...] = ()  # The lines that introduce its list, outermost first.
    is_item: bool = False
    is_heading: bool = False
    beside: tuple[str, ...] = ()  # The later cells of its row.
    sample: tuple[str, ...] = ()  # The lines of the code block that follows it.


@dataclass(frozen=True)
class Rule:
    id: str
    line: int
    last_line: int
    text: str
    checks: tuple[Check, ...] = ()
    source: str | None = None  # Of the checks: compiled, model or user.
