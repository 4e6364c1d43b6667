"""Adds the receipt to a repository's pre-push hook, beside whatever that already does."""

import json
import os
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from beast_ledger import LedgerError
from beast_ledger.pipelines.core.home import Home, write_private
from beast_ledger.pipelines.features.receipt.repository import Repository

_SETTING = "beast.prePush"
# The command is in the clone's own git config, so this holds no path, and does nothing in another clone.
_BLOCK = f"""# >>> Beast Ledger. `beast uninstall` removes this.
if beast_check=$(git config --local --get {_SETTING}); then
  beast_refs=$(cat)
  printf '%s\\n' "$beast_refs" | sh -c "$beast_check" && beast_code=0 || beast_code=$?
  [ "$beast_code" != 3 ] || exit 1
  [ "$beast_code" = 0 ] || echo "Warning: Beast Ledger could not check this push, so it goes through." >&2
  [ -z "$beast_refs" ] || exec <<BEAST_REFS
$beast_refs
BEAST_REFS
fi
# <<< Beast Ledger
""".encode()
_OURS = re.compile(rb"(?ms)^# >>> Beast Ledger\..*?^# <<< Beast Ledger\r?\n")
_SHELL_OPENING = re.compile(rb"#!.*\b(?:ba|da|z|k)?sh\b.*\n(?:\s*\. .*husky\.sh.*\n)?")
_SHEBANG = b"#!/bin/sh\n"
_SET_ASIDE = ".before-beast"
_CHAIN = f'[ ! -x "$0{_SET_ASIDE}" ] || exec "$0{_SET_ASIDE}" "$@"\n'.encode()


def _installed(home: Home) -> dict[str, str]:
    """Each repository, and its hook."""
    return dict(json.loads(home.git_hooks.read_bytes())) if home.git_hooks.exists() else {}


def hook_of(folder: str) -> tuple[Repository, Path]:
    repository = Repository.around(folder)
    if repository is None:
        raise LedgerError("--git-hook needs a git repository. Run it in one.")
    hooks = repository.top / repository.git("rev-parse", "--git-path", "hooks")
    if hooks.exists() and not hooks.is_dir():
        raise LedgerError(f"core.hooksPath is {hooks}, so git runs no hooks here. Unset it, and run again.")
    is_husky = (
        hooks.name == "_" and hooks.parent.name == ".husky"
    )  # It writes that folder anew at each install.
    return repository, (hooks.parent if is_husky else hooks) / "pre-push"


def install(home: Home, repository: Repository, hook: Path) -> None:
    command = shlex.join(["env", f"BEAST_HOME={home.root}", sys.executable, "-E", "-P", "-m", "beast_ledger"])
    write_private(home.git_hooks, json.dumps(_installed(home) | {str(repository.top): str(hook)}))
    repository.git("config", "--local", _SETTING, f"{command} receipt --pre-push")
    is_there = os.path.lexists(hook)
    text = _OURS.sub(b"", hook.read_bytes()) if hook.is_file() else b""
    opening = _SHELL_OPENING.match(text)
    is_run_by_sh = hook.parent.name == ".husky" or (opening and os.access(hook, os.X_OK))
    if is_there and is_run_by_sh and not hook.is_symlink():
        at = opening.end() if opening else 0
        hook.write_bytes(text[:at] + _BLOCK + text[at:])
        return
    if is_there:
        hook.rename(f"{hook}{_SET_ASIDE}")
    hook.parent.mkdir(parents=True, exist_ok=True)
    hook.write_bytes(_SHEBANG + _BLOCK + _CHAIN * is_there)
    hook.chmod(0o755)


def uninstall(home: Home, is_dry_run: bool) -> list[Path]:
    """From every repository. Returns the hooks that held our part."""
    cleared = []
    for top, name in _installed(home).items():
        hook = Path(name)
        rest, count = _OURS.subn(b"", hook.read_bytes() if hook.is_file() else b"")
        cleared += [hook] * bool(count)
        if is_dry_run:
            continue
        Repository(Path(top)).git("config", "--local", "--remove-section", _SETTING.partition(".")[0])
        if count and rest == _SHEBANG + _CHAIN and os.path.lexists(f"{hook}{_SET_ASIDE}"):
            os.replace(f"{hook}{_SET_ASIDE}", hook)
        elif count and rest in (_SHEBANG, _SHEBANG + _CHAIN):
            hook.unlink()
        elif count:
            hook.write_bytes(rest)
    if not is_dry_run:
        home.git_hooks.unlink(missing_ok=True)
    return cleared


def refs_being_pushed() -> Iterator[tuple[str, str, str | None]]:
    """Each branch, its commit, and the remote's. The pre-commit framework gives them as variables."""
    if local := os.environ.get("PRE_COMMIT_LOCAL_BRANCH"):
        to, since = (os.environ.get(f"PRE_COMMIT_{end}_REF") for end in ("TO", "FROM"))
        lines = [f"{local} {to or local} - {since or 0}"]
    else:
        lines = [] if sys.stdin.isatty() else sys.stdin.read().splitlines()
    for ref, pushed, _, remote in (line.split() for line in lines if line.strip()):
        if pushed.strip("0") and not ref.startswith("refs/tags/"):
            # `git push origin HEAD`, or a commit by its id, is of the branch that is checked out.
            yield (
                ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else "",
                pushed,
                remote if remote.strip("0") else None,
            )
