"""Reads the files that a rule names, by path or by kind, as globs."""

import re

from beast_ledger.models.rules.compiling.naming import EXAMPLES, Names
from beast_ledger.models.rules.compiling.sentences import SPAN
from beast_ledger.models.transcript.excerpts import word_set

_PATH = re.compile(r"[\w.*@/-]+")
FILE_ENDING = (
    r"\.(?:lockb?|json|ya?ml|toml|mdx?|txt|sql|sum|mod|env|[cm]?[jt]sx?|pyi?|go|rs|rb|s?css|html|xml|dart"
    r"|pbxproj|pem|key|proto|prisma|graphql|sh|swift|kts?|java|cs|cpp|vue|nix|tf|snap|ini|cfg|conf|csv|db"
    r"|sqlite3?|tfstate|tfvars|ipynb|plist|gradle|php|properties)"
)
_OTHER_ENDINGS = r"\.(?:parquet|pkl|pt|h5|zip|png|jpg|pdf|exe|dll|so|pyc|bak|tmp|log|meta|jar|class|o|[ch])"
_NAMED_FILES = word_set("Makefile Dockerfile LICENSE Gemfile CODEOWNERS VERSION Justfile justfile")
_NAMED_FOLDERS = word_set("node_modules __pycache__ dist build vendor target .git .venv .next .idea .vscode")
_LANGUAGES = {
    "python": "py",
    "rust": "rs",
    "typescript": "ts tsx",
    "javascript": "js jsx",
    "ruby": "rb",
    "markdown": "md",
    "kotlin": "kt",
    "shell": "sh",
    "bash": "sh",
    "terraform": "tf",
    "elixir": "ex exs",
    "c#": "cs",
    "c++": "cpp cc h hpp",
    "yaml": "yml yaml",
    **{name: name for name in word_set("go swift dart java proto nix php sql css")},
}
_BY_ENDING = word_set("md csv ts js py json")
LANGUAGE = f"(?:{'|'.join(map(re.escape, sorted(_LANGUAGES, reverse=True)))})"
_FROM_THE_ROOT = re.compile(r"^\./|^/(?=(?:src|apps|dist|build|docs|packages|prisma|public|vendor|tests)/)")
_ANYWHERE = re.compile(r"\.env.*|.*[.-]lock(?:\.\w+)?|go\.sum|node_modules/|__pycache__/|\.DS_Store")
_KINDS = {
    r"(?:dot)?env(?:ironment)? files?": "**/.env **/.env.local",
    r"(?:package |dependency )?lock[- ]?files?": "*.lock **/package-lock.json **/pnpm-lock.yaml",
    r"(?:(?:db|database|sql) )?migrations?(?: files?| scripts?)?": "**/migrations/**",
    r"(?:(?:project|developer|summary) )?(?:documentation|docs?|markdown|md)(?: files?| doc\w*)?": "*.md",
    r"readmes?(?: files?)?": "**/README.md",
    r"changelog(?: files?)?": "CHANGELOG.md",
    r"(?:ci|ci-cd|github(?: actions?)?) (?:workflow|pipeline|config)\w*(?: files?)?"
    r"|workflow files|github actions": ".github/workflows/** .gitlab-ci.yml",
    r"tests|test files?": "*.test.* *.spec.* *_test.* **/test_*.py",
    r"(?:build|compiled) (?:artifacts?|artefacts?|outputs?)": "dist/** build/**",
    r"vendor(?:ed)? (?:code|files|dependencies)": "vendor/**",
    r"log files": "*.log",
    r"(?:auto-?)?generated (?:files?|code|sources?|artifacts|outputs?)": (
        "**/generated/** *.generated.* *.gen.* *.pb.go *_pb2.py *.g.dart"
    ),
    r"dist": "dist/**",
    r"binaries|binary (?:files|artifacts)": "*.exe *.dll *.so *.o *.class *.pyc",
    r"prisma schema": "**/schema.prisma",
    r"dockerfiles?": "**/Dockerfile",
    r"makefiles?": "**/Makefile",
}
_FOLDER = r"(?:director(?:y|ies)|folders?|dirs?)"
_MADE = r"(?:(?:auto-?)?generated|vendored|compiled|built) "
_NAMED = re.compile(
    rf"(?P<inside>(?P<made>{_MADE})?(?:files?|code|anything|everything|contents?|output"
    r"|migrations?(?: files)?) "
    rf"(?:located |stored )?(?:in|under|inside|within|of|from) |{_FOLDER} )?(?:the |any )?"
    rf"(?:{_MADE}|files? |root |top-level )?"
    rf"(?:(?P<span>{SPAN})(?:(?: (?!and|or|in|of|to)[a-z-]+)?? (?:(?P<folder>{_FOLDER})|files?)"
    rf"| (?:contents?|components|code|package|module|config\w*))?|(?P<word>[\w-]+) {_FOLDER})"
)
_NO_FOLDERS = word_set("this that root other current parent home project working new any same top-level")


def path_in(span: str, is_folder: bool = False) -> str | None:
    path = _FROM_THE_ROOT.sub("", span)
    if (
        not _PATH.fullmatch(path)
        or path.startswith(("/", "@", "..", "process.", "import."))
        or len(path) > 150
    ):
        return None
    has_ending = re.search(r"\w\.\w+$|^\.env", path)
    if "*" not in path and (path in _NAMED_FOLDERS or ((is_folder or "/" in path) and not has_ending)):
        is_file = not is_folder and re.search(r"/(?:\.\w+|[A-Z]\w*|(?:bin|scripts)/\w+)$", f"/{path}")
        path = path.rstrip("/") + "/" * (not is_file or path in _NAMED_FOLDERS)
    if re.fullmatch(rf"(?:\.\w+)?(?:{FILE_ENDING}|{_OTHER_ENDINGS})", path) and not path.startswith(".env"):
        return f"*{path}"
    is_named = path in _NAMED_FILES or re.fullmatch(r"\.[\w.*-]+|\*[\w.*-]+", path)
    if not ("/" in path or is_named or re.search(f"{FILE_ENDING}$", path)):
        return None
    anywhere = "**/" if "/" not in path.rstrip("/") and _ANYWHERE.fullmatch(path) else ""
    return anywhere + (f"{path}**" if path.endswith("/") else path)


def globs_of(item: str, names: Names) -> list[str]:
    """For one item of a list: "the `gen` folder", "lock files", "keys (`*.pem`, `*.key`)"."""
    if examples := EXAMPLES.search(item):
        paths = [path_in(span) for span in names.spans_in(examples[0])]
        is_all_of_it = not re.search(r"\b(?:in|under|with|that|for|from|to|outside)\b", item)
        if any(paths) and is_all_of_it and " " not in "".join(names.spans_in(examples[0])):
            kind = [] if "generated" in item else globs_of(item[: examples.start()], names)
            return [*kind, *filter(None, paths)]
        item = item[: examples.start()]
    item = re.sub(r"^(?:(?:any|all|the|an?|our|your|my|other|contents of) )+", "", item)
    if named := _NAMED.fullmatch(item):
        name = names.span(named["span"]) if named["span"] else named["word"]
        is_folder = bool(named["inside"] or named["folder"] or named["word"])
        is_mixed = named["made"] and re.fullmatch(r"\W*(?:src|lib|app|packages)\W*", name or "")
        path = path_in(name, is_folder) if name and name not in _NO_FOLDERS and not is_mixed else None
        return [path] if path else []
    if language := re.fullmatch(
        rf"({LANGUAGE})(?: (?:source )?(?:files?|code|scripts?|sources?|projects))?", item
    ):
        return [f"*.{ending}" for ending in _LANGUAGES[language[1]].split()]
    if (ending := item.removesuffix(" files")) != item and ending in _BY_ENDING:
        return [f"*.{ending}"]
    return next((globs.split() for kind, globs in _KINDS.items() if re.fullmatch(kind, item)), [])


def listed_globs(listed: str, names: Names) -> list[str]:
    """Empty unless every item is understood."""
    found = [globs_of(item, names) for item in names.items(listed)]
    return list(dict.fromkeys(glob for globs in found for glob in globs)) if all(found) else []
