"""Lets the detectors take a long session up near its end, if all that came before is as they saw it."""

import base64
import hashlib
import io
import pickle
import zlib
from functools import cache
from pathlib import Path
from typing import Any

from beast_ledger import models
from beast_ledger.models.detectors.base import Detector


@cache
def code_digest() -> str:
    """A detector's version covers what it finds. What it remembers can change with any edit."""
    files = sorted(Path(models.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


def memory_of(detectors: list[Detector]) -> str | None:
    """None if one holds what cannot be saved, such as a lambda. Its sessions are then replayed whole."""
    try:
        memory = base64.b64encode(zlib.compress(pickle.dumps(detectors), 1)).decode()
        recalled(memory)
    except (pickle.PickleError, AttributeError, TypeError):
        return None
    return memory


def recalled(memory: str) -> list[Detector]:
    return list(_ModelsOnly(io.BytesIO(zlib.decompress(base64.b64decode(memory)))).load())


class _ModelsOnly(pickle.Unpickler):
    """A ledger is data, and must not be able to run a program."""

    def find_class(self, module: str, name: str) -> Any:
        if module == "collections" and name in ("Counter", "OrderedDict", "deque"):
            return super().find_class(module, name)
        if module.startswith(f"{models.__name__}."):
            found = super().find_class(module, name)
            if getattr(found, "__module__", None) == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is no part of a detector")
