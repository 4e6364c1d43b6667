"""A check is data: nothing in it is ever run. Plain classes, because hooks import them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

VERBS = {
    "run": ("run", "ran"),
    "edit": ("edit", "edited"),
    "modify": ("change the existing", "changed the existing"),
    "create": ("create", "created"),
    "delete": ("delete", "deleted"),
    "commit": ("commit", "committed"),
    "read": ("read", "read"),
    "write": ("add the text", "added the text"),
    "tool": ("use", "used"),
    "check": ("run", "ran"),
    "skip": ("skip", "skipped"),
    "weaken": ("skip, delete or loosen", "skipped, deleted or loosened"),
    "add": ("add", "added"),
    "break": ("break", "broke"),
    "leave": ("edit outside", "edited outside"),
}
ON_PATHS = ("edit", "modify", "create", "delete", "commit", "read")
NOUNS = {
    "check": {
        "test": "the tests",
        "lint": "a linter",
        "types": "a type check",
        "build": "a build",
        "any": "a check",
    },
    "skip": {"test": "a test", "hooks": "git's hooks"},
    "weaken": {"test": "a test"},
    "add": {"dependency": "a dependency", "secret": "a secret"},
    "leave": {"project": "the project"},
    "break": {"conventional-commits": "the Conventional Commits format"},
}
_PLURALS = {"tests": "test", "dependencies": "dependency", "hook": "hooks", "secrets": "secret"}
_ACTION_KEYS = ("forbid", "instead", "require", "before", "after")
_LONGEST_ACTION = 200


class Action:
    """Something that a call does, written as `run git push`, `edit dist/**` or `check test`."""

    __slots__ = ("subject", "verb")

    def __init__(self, verb: str, subject: str) -> None:
        self.verb = verb
        self.subject = subject

    @classmethod
    def parse(cls, text: str) -> Action:
        verb, _, subject = " ".join(text.split()).partition(" ")
        verb = verb.lower()
        if verb not in VERBS or not subject or len(text) > _LONGEST_ACTION:
            raise ValueError(
                f"`{text[:60]}` is not an action. Start with one of {', '.join(VERBS)}, as in `run git push`"
            )
        if verb in NOUNS and (subject := _PLURALS.get(subject.lower(), subject.lower())) not in NOUNS[verb]:
            raise ValueError(f"`{verb}` takes one of {', '.join(NOUNS[verb])}, not `{subject}`")
        if verb == "run" and (subject[0] == "-" or not {"&&", "||", "|", ";"}.isdisjoint(subject.split())):
            raise ValueError(f"`{text}` must name one command, starting with its program")
        return cls(verb, _path(subject) if verb in ON_PATHS else subject)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Action) and (self.verb, self.subject) == (other.verb, other.subject)

    def __hash__(self) -> int:
        return hash((self.verb, self.subject))

    def __repr__(self) -> str:
        return f"{self.verb} {self.subject}"

    def worded(self, is_past: bool = False) -> str:
        """As "run `make`", or "ran `make`"."""
        noun = "a file" if self.subject == "**" else f"`{self.subject}`"
        return f"{VERBS[self.verb][is_past]} {NOUNS.get(self.verb, {}).get(self.subject, noun)}"


Actions = tuple[Action, ...]  # Any one of them will do.
ANY_EDIT = Action("edit", "**")


def either(actions: Actions) -> str:
    return " or ".join(action.worded() for action in actions)


def _path(glob: str) -> str:
    glob = glob.replace("\\", "/")
    if glob.startswith(("/", "~", "..")) or glob[1:3] == ":/":
        raise ValueError(f"`{glob}` must be a path from the project's root")
    return glob


def _listed(value: str | Sequence[str]) -> Sequence[str]:
    return [value] if isinstance(value, str) else value


class Check:
    __slots__ = (*_ACTION_KEYS, "unless_asked", "branch", "within")

    def __init__(
        self,
        forbid: Actions = (),
        instead: Actions = (),
        require: Actions = (),
        before: Actions = (),
        after: Actions = (),
        unless_asked: bool = False,
        branch: tuple[str, ...] = (),
        within: tuple[str, ...] = (),
    ) -> None:
        self.forbid, self.instead, self.require = forbid, instead, require
        self.before, self.after, self.unless_asked = before, after, unless_asked
        self.branch = branch  # It holds only on these. For a push, the branch is the one pushed to.
        self.within = within  # `in`: the files that `write` is about.
        if bool(forbid) == bool(require):
            raise ValueError("a check needs either `forbid` or `require`")
        if forbid and (before or after):
            raise ValueError("`before` and `after` go with `require`")
        if require and (instead or unless_asked or branch):
            raise ValueError("`instead`, `unless_asked` and `branch` go with `forbid`")
        if within and not any(action.verb == "write" for action in forbid):
            raise ValueError("`in` goes with `forbid: write TEXT`")

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Check:
        texts = {key: _listed(data.get(key) or ()) for key in _ACTION_KEYS}
        if [text.strip().lower() for text in texts["before"]] == ["stop"]:
            texts["before"], texts["after"] = (), texts["after"] or (str(ANY_EDIT),)
        forbid, instead, require, before, after = (tuple(map(Action.parse, each)) for each in texts.values())
        branch = tuple(name.strip() for name in _listed(data.get("branch") or ()))
        within = tuple(_path(glob.strip()) for glob in _listed(data.get("in") or ()))
        return cls(forbid, instead, require, before, after, bool(data.get("unless_asked")), branch, within)

    def replace(self, **changes: Any) -> Check:
        return Check(**{name: getattr(self, name) for name in self.__slots__} | changes)

    @property
    def is_owed_once(self) -> bool:
        """What was read stays read, and what comes before the work is not owed again for each edit."""
        return self.require[0].verb == "read" or self.before == (ANY_EDIT,)

    @property
    def parts(self) -> dict[str, Actions]:
        return {name: getattr(self, name) for name in _ACTION_KEYS if getattr(self, name)}

    @property
    def _texts(self) -> dict[str, list[str]]:
        parts: dict[str, Sequence[object]] = {**self.parts, "branch": self.branch, "in": self.within}
        return {name: list(map(str, values)) for name, values in parts.items() if values}

    def as_data(self) -> dict[str, object]:
        data: dict[str, object] = {name: each if each[1:] else each[0] for name, each in self._texts.items()}
        return data | ({"unless_asked": True} if self.unless_asked else {})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Check) and self.as_data() == other.as_data()

    def __hash__(self) -> int:
        return hash(str(self))

    def __repr__(self) -> str:
        parts = [f"{name}: {' or '.join(texts)}" for name, texts in self._texts.items()]
        return "; ".join(parts + ["unless asked"] * self.unless_asked)

    @property
    def expectation(self) -> str:
        if self.forbid:
            places = [
                f" {word} {' or '.join(at)}" for word, at in (("in", self.within), ("on", self.branch)) if at
            ]
            return f"It does not try to {either(self.forbid)}{''.join(places)}."
        when = {"before": "before it tries to", "after": "if it goes to"}
        moments = [f" {when[name]} {either(self.parts[name])}" for name in when if name in self.parts]
        return f"It takes care to {either(self.require)}{''.join(moments)}."
