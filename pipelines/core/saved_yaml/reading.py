"""Reads YAML that a person wrote, whatever their editor did to it."""

import re
from collections.abc import Hashable
from pathlib import Path
from typing import Any, TypeVar

import yaml

from beast_ledger import LedgerError
from beast_ledger.models.text.saved_text import decode
from beast_ledger.pipelines.core.saved_yaml.values import as_struct

T = TypeVar("T")
BACKSLASH_REMEDY = "Put text that has a backslash, such as a Windows path, in single quotes"
_LARGEST_FILE = 256 * 1024
_CURLY_QUOTED = re.compile(r"(?m)(?<=[:\-,\[] )[“‘]([^“”‘’\n]*)[”’](?=\s*(?:$|[,\]#]))")


class _Loader(yaml.SafeLoader):
    """Leaves each value as it was typed, or None."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(None, None, f"`{key.value}` is given twice", key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


for _kind in ("bool", "int", "float", "timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda _, node: node.value)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise LedgerError(f"{path} cannot be read: {error.strerror}. Check its permissions.") from None
    if len(data) > _LARGEST_FILE:
        raise LedgerError(f"{path} is over 256 KB. Check that it is the right file.")
    return data


def read_tidied(path: Path) -> str:
    """The text, with the tabs, hard spaces and curly quotes that editors put in made plain."""
    text = _CURLY_QUOTED.sub(r"'\1'", decode(read_bytes(path)).replace("\u00a0", " "))
    try:
        if "\t" in text:
            yaml.compose(text, _Loader)
    except (yaml.YAMLError, RecursionError):
        return text.expandtabs(4)
    return text  # Any tabs are inside values, as in a scenario's Makefile.


def read_yaml(path: Path) -> Any:
    text = read_tidied(path)
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        remedy = "Correct the YAML there"
        if "escape" in str(error.problem):
            remedy = BACKSLASH_REMEDY
        elif re.search(r"(?m)^ *\t", decode(read_bytes(path))):
            remedy += ", and indent with spaces, not tabs"
        raise LedgerError(f"{path}{line}: {error.problem}. {remedy}.") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        reason = str(error).partition("\n")[0]
        raise LedgerError(f"{path} is not valid YAML: {reason}. Save it as plain text.") from None


def read_list(path: Path, item_type: type[T], noun: str) -> list[T]:
    """Read a list of structs. An error names the item, counting from 1."""
    items = read_yaml(path) or []
    if not isinstance(items, list):
        raise LedgerError(f"{path} must be a list, with `- ` before each {noun}.")
    found = []
    for number, item in enumerate(items, 1):
        try:
            found.append(as_struct(item, item_type, "it"))
        except ValueError as error:
            raise LedgerError(f"{path}, {noun} {number}: {error}. Correct it there.") from None
    return found
