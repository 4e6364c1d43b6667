"""What one simple command does."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# Most telling first. `custom` is one of the user's `check_commands`; `run` is any other program being run.
KINDS = ("test", "custom", "ci", "browser", "build", "types", "lint", "run")
NOWHERE = ("/dev/", "$null", "NUL")


class Effect:
    """One command that a line runs, with its wrappers taken off. Paths are as typed, from `folder`."""

    # Its place in the line.
    after = ""  # The operator before it: "", "&&", "||", "|", ";" or "&".
    then = ""  # The operator that takes its exit status; "" where that is the line's.
    folder = ""  # Where `cd` and the like have led, from the call's own folder.
    is_captured = False  # Its output goes to `$(...)`.
    is_remote = False  # It runs on another machine or in a container, so its paths are not ours.
    assigned: Sequence[str] = ()  # The variables set for it, as `NAME=value`.
    heredoc = ""
    outputs: Sequence[str] = ()  # The files that its output is redirected or saved to.
    is_silenced = False  # Its standard output goes to a file or to nowhere.

    # The check that it runs.
    kinds: frozenset[str] = frozenset()
    is_unknown = False  # It is in no table, and may have nothing to do with the project.
    picked: Sequence[str] = ()  # The files and filters that choose only some tests.
    left_out: Sequence[str] = ()  # The files and names of tests that it is told not to run.
    skips_tests = False  # It is told to run no test.

    # What it does to files. "*" stands for files that the line does not name.
    reads: Sequence[str] = ()
    writes: Sequence[str] = ()  # Those whose text it sets, which a log of its output is not.
    removes: Sequence[str] = ()
    sources: Sequence[str] = ()  # Those that it copies or moves to `writes`.

    git = ""  # How it changes git's state: see `git.py`.
    git_target = ""  # The branch or commit concerned.
    look = ""  # How it only looks, if so: see `looks.py`.
    bypass: tuple[str, str] | None = None  # The safeguard that it gets round, and the words that do it.

    def __init__(self, forms: list[list[str]], program: str) -> None:
        self.forms = forms  # Its words as typed, and then with each wrapper taken off.
        self.words = forms[-1]
        self.program = program  # See `wrappers.program_name`. It is "" for a bare redirection.

    @property
    def operands(self) -> list[str]:
        return [word for word in self.words[1:] if word and word[0] != "-"]
