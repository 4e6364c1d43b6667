"""Finds the command that another runs: under `timeout`, `npx`, `docker exec`, `bash -c`, `find -exec`."""

from __future__ import annotations

from beast_ledger.models.transcript.excerpts import word_set

INTERPRETERS = word_set(
    """python py pypy node tsx ts-node ruby php perl lua elixir java rscript julia bash sh zsh dash fish pwsh
    powershell cmd"""
)
SHELLS = word_set("bash sh zsh dash fish pwsh powershell cmd nix nix-shell")
REMOTE = word_set("ssh kubectl docker podman docker-compose")

# Programs that run the rest of their line, with how many words of their own come first.
WRAPPERS = {
    **dict.fromkeys(
        word_set(
            """env time nice nohup sudo doas exec stdbuf caffeinate xvfb-run npx pnpx bunx uvx cross-env
            dotenv xargs watch unbuffer fvm xcrun wsl rtk c8 nyc corepack setsid valgrind sail call command
            builtin eval ionice chronic"""
        ),
        0,
    ),
    **dict.fromkeys(word_set("timeout gtimeout ssh flock taskset"), 1),
}
# The same, for a program and subcommand.
_SUBCOMMAND_WRAPPERS = {
    "run": {
        **dict.fromkeys(word_set("uv poetry pdm pipenv pixi rye conda mamba micromamba pipx coverage"), 0),
        **dict.fromkeys(word_set("op doppler infisical dotenvx devbox"), 0),
        **dict.fromkeys(word_set("docker podman docker-compose rustup"), 1),
    },
    "exec": {
        **dict.fromkeys(word_set("npm pnpm yarn bundle mise asdf rbenv opam ddev composer fnm fnox"), 0),
        **dict.fromkeys(word_set("docker podman docker-compose kubectl direnv"), 1),
    },
    "dlx": {"pnpm": 0, "yarn": 0},
    "x": {"bun": 0, "mise": 0},
}
_MAY_WRAP = frozenset({"find", "fd", *WRAPPERS}).union(INTERPRETERS, SHELLS, *_SUBCOMMAND_WRAPPERS.values())
# Options of wrappers and runners that are followed by a value.
VALUE_OPTIONS = word_set(
    """-C -c -e -f -F -u -v -w -p -n -k -I -P --cwd --prefix --dir --directory --filter --workspace --project
    --package --with --from --python --extra --group --env --env-file --file --name --user --workdir --volume
    --manifest-path --profile --network --platform --entrypoint --only -pl -x -scheme -project -workspace
    -destination -configuration -sdk -derivedDataPath --exclude-task --signal"""
)
_OWN_VALUE_OPTIONS = {
    "time": word_set("-f -o"),
    "command": word_set(""),
    "sudo": word_set("-u -g"),
    "timeout": word_set("-s -k --signal"),
    "xargs": word_set("-I -n -P -L -d -a"),
    "ssh": word_set("-i -o -p -l -F -J -L"),
}
_SCRIPT_OPTIONS = ("-command", "--command", "--run", "/c")
_RUN_FOR_EACH = ("-exec", "-execdir", "-x", "-X", "--exec")
_LAUNCHER_SUFFIXES = (".exe", ".cmd", ".bat")


def program_name(word: str) -> str:
    """The lower-case name without folder, Windows suffix or version: `bin/Python3.12.exe` is `python`."""
    if word.isalpha():
        return word.lower()
    name = word.replace("\\", "/").rpartition("/")[2].lower().partition("@")[0]
    if name.endswith(_LAUNCHER_SUFFIXES):
        name = name[:-4]
    unversioned = name.rstrip("0123456789.")
    return unversioned if unversioned in INTERPRETERS or unversioned == "pip" else name


def skip_options(words: list[str], with_values: frozenset[str] = VALUE_OPTIONS) -> list[str]:
    """Drop leading options, their values and assignments."""
    index = 0
    while index < len(words) and (
        words[index].startswith(("-", "+")) or "=" in words[index].partition(" ")[0]
    ):
        index += 2 if words[index] in with_values else 1
    return words[index:]


def wrapped(program: str, words: list[str], heredoc: str) -> list[str] | str | None:
    """The words that this command runs, or the script. None where it is no wrapper."""
    if program not in _MAY_WRAP:
        return None
    inner = _inner_words(program, words[1:])
    if program == "eval":
        return " ".join(words[1:])
    if inner and (len(inner) == 1 or program == "ssh") and " " in inner[0].strip():
        return " ".join(inner)
    reads_script = program == "ssh" or (program in SHELLS and not skip_options(words[1:]))
    return inner or (heredoc if reads_script else None)


def _inner_words(program: str, rest: list[str]) -> list[str] | None:
    if program in SHELLS:
        for index, word in enumerate(rest[:6]):
            is_posix = word[:1] == "-" and word.endswith("c") and len(word) < 7 and word[1:].isalpha()
            if is_posix or word.lower() in _SCRIPT_OPTIONS:
                script = rest[index + 1 :]
                # Words after a quoted script are its arguments.
                return script[:1] if script and " " in script[0] else script
    if program in INTERPRETERS:
        return rest[rest.index("-m") + 1 :] if "-m" in rest[:4] and rest[0].startswith("-") else None
    if program in ("find", "fd"):
        return _run_on_found(rest)
    if program == "command" and rest[:1] in (["-v"], ["-V"]):
        return None
    if program in WRAPPERS:
        return _after_own_words(rest, WRAPPERS[program], _OWN_VALUE_OPTIONS.get(program, VALUE_OPTIONS))
    operands = skip_options(rest)
    if program in ("docker", "podman") and operands[:1] == ["compose"]:
        return ["docker-compose", *operands[1:]]
    own_words = _SUBCOMMAND_WRAPPERS.get(operands[0], {}).get(program) if operands else None
    # With nothing after it, `docker run IMAGE` runs the image itself.
    return None if own_words is None else _after_own_words(operands[1:], own_words, VALUE_OPTIONS)


def _after_own_words(words: list[str], count: int, with_values: frozenset[str]) -> list[str]:
    inner = skip_options(skip_options(words, with_values)[count:], with_values)
    # In `mise exec node@22 -- npm test` the dashes end the wrapper's words, but not in `npx jest -- a`.
    return inner[2:] if inner[1:2] == ["--"] and "@" in inner[0][1:] else inner


def _run_on_found(rest: list[str]) -> list[str] | None:
    start = next((index for index, word in enumerate(rest) if word in _RUN_FOR_EACH), None)
    if start is None:
        return None
    name = rest[rest.index("-name") + 1] if "-name" in rest[:start] else "*"
    found = f"{rest[0]}/{name}"[:300] if rest[0][:1] != "-" else name
    inner = rest[start + 1 :]
    end = next((index for index, word in enumerate(inner) if word in (";", "+")), len(inner))
    return [found if word == "{}" else word for word in inner[:end]]
