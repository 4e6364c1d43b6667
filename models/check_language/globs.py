"""Globs, matched without `re`, which takes a hook longer to import than all its work."""

from __future__ import annotations


def fits(text: str, glob: str) -> bool:
    """`*` is any run of characters, slashes too."""
    if "?" in glob or "[" in glob:
        from fnmatch import fnmatchcase

        # Brackets also name real folders, such as `app/[id]`.
        return fnmatchcase(text, glob) or fnmatchcase(text, glob.replace("[", "[[]"))
    first, *pieces = glob.split("*")
    if not pieces or not text.startswith(first):
        return text == glob
    at = len(first)
    for piece in pieces[:-1]:
        if (found := text.find(piece, at)) < 0:
            return False
        at = found + len(piece)
    return text.endswith(pieces[-1], at)


def names_path(glob: str, path: str) -> bool:
    """Both are from the project's root."""
    glob = glob.removeprefix("./") + "**" * glob.endswith("/")
    tail = glob.removeprefix("**/")
    is_shallow = "/**/" in tail and fits(path, tail.replace("/**/", "/"))
    return is_shallow or fits(path, tail) or (tail != glob and fits(path, f"*/{tail}"))


def names_nested_path(glob: str, path: str) -> bool:
    """As `migrations/**` may mean `shop/migrations/1.sql`."""
    return names_path(f"**/{glob.removeprefix('./').removeprefix('**/')}", path)


def count_in(text: str, phrase: str) -> int:
    """The lines that hold a phrase as whole words. `*` is any run of characters within the line."""
    pieces = [piece for piece in phrase.split("*") if piece]
    if not pieces or pieces[0] not in text:
        return 0
    return sum(_holds(line, pieces, phrase) for line in text.split("\n") if pieces[0] in line)


def _holds(line: str, pieces: list[str], phrase: str) -> bool:
    at = 0
    for number, piece in enumerate(pieces, 1):
        opens = number == 1 and _is_wordy(phrase[0])
        closes = number == len(pieces) and _is_wordy(phrase[-1])
        while (found := line.find(piece, at)) >= 0:
            at = found + len(piece)
            if not (opens and _is_wordy(line[found - 1 : found])) and not (
                closes and _is_wordy(line[at : at + 1])
            ):
                break
        else:
            return False
    return True


def _is_wordy(character: str) -> bool:
    return character.isascii() and (character.isalnum() or character == "_")
