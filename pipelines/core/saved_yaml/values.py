"""Turns the text values of a YAML file into structs, and says in plain words which one is wrong."""

import difflib
import re
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
import msgspec.inspect as shapes
from yaml.constructor import SafeConstructor

T = TypeVar("T")
_TYPE_WORDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "a section of `key: value` lines",
}


def as_struct(values: object, struct: type[T], whole: str, key: str = "") -> T:
    """Raises ValueError, in words that name the key, or else `whole`."""
    try:
        return msgspec.convert(_typed(values, shapes.type_info(struct), key), struct, strict=False)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$")
        subject = f"`{(key + place).strip('.`')}`" if place else whole
        if problem.startswith("Expected "):
            needed = problem.removeprefix("Expected ").partition(", got")[0]
            raise ValueError(f"{subject} needs {re.sub('`([^`]+)`', _in_words, needed)}") from None
        if missing := problem.partition("Object missing required field ")[2]:
            raise ValueError(f"{subject} needs {missing}") from None
        raise ValueError(f"in {subject}, {problem}" if place or key else problem) from None


def _in_words(types: re.Match[str]) -> str:
    return " or ".join(_TYPE_WORDS.get(name, name) for name in types[1].split(" | ") if name != "null")


def _typed(value: Any, shape: shapes.Type, key: str) -> Any:
    """The field decides what a value is, not its spelling: `1.10` may be a version, and `no` a folder."""
    match shape, value:
        case shapes.StructType(fields=fields), dict():
            return _section(value, {field.name: field.type for field in fields}, f"{key}." if key else "")
        case shapes.DictType(value_type=inner), dict():
            return {
                name: _entry(each, inner, f"{key}.{name}") for name, each in value.items() if each is not None
            }
        case shapes.ListType(item_type=inner), list():
            return [_typed(each, inner, f"{key}[{index}]") for index, each in enumerate(value)]
        case shapes.LiteralType(values=choices), str():
            if value.strip().lower() not in choices:
                raise ValueError(f"`{key}` needs one of {', '.join(map(str, choices))}")
            return value.strip().lower()
        case shapes.BoolType(), str():
            return SafeConstructor.bool_values.get(value.strip().lower(), value)
        case shapes.IntType() | shapes.FloatType(), str():
            with suppress(ValueError):
                return float(value)
    return value


def _entry(value: Any, shape: shapes.Type, key: str) -> Any:
    """Checked by itself, as msgspec would not say which of a mapping's keys is wrong."""
    if isinstance(shape, shapes.StructType | shapes.BoolType):
        return as_struct(value, getattr(shape, "cls", bool), f"`{key}`", key)
    return _typed(value, shape, key)


def _section(values: dict[Any, Any], fields: dict[str, shapes.Type], prefix: str) -> dict[str, Any]:
    """Drop keys left empty, and refuse an unknown one with the nearest that exists."""
    for key in values:
        if key not in fields:
            nearest = difflib.get_close_matches(str(key).lower(), fields, n=1)
            hint = f"Did you mean `{prefix}{nearest[0]}`? " if nearest else ""
            raise ValueError(f"unknown key `{prefix}{key}`. {hint}The keys here are: {', '.join(fields)}")
    return {
        key: _typed(each, fields[key], prefix + key)
        for key, each in values.items()
        if each is not None or isinstance(fields[key], shapes.UnionType)  # A union says if it may be empty.
    }
