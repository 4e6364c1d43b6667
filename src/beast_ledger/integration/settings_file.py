"""One of the client's JSON files: read strictly, edited in place, backed up and replaced in one step."""

import codecs
import difflib
import json
import os
import shutil
import time
from pathlib import Path
from typing import Any, NoReturn

from beast_ledger import LedgerError
from beast_ledger.hooks.clients import CLAUDE_CODE
from beast_ledger.integration import json_text
from beast_ledger.integration.json_text import Place
from beast_ledger.pipelines.core.home import Home, replace_file, write_private

_LARGEST = 64 * 1024 * 1024
_EMPTY = "{}\n"
_SHAPES = {dict: "an object", list: "a list"}


def _not_json(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")


class SettingsFile:
    def __init__(self, path: Path, agent: str = CLAUDE_CODE) -> None:
        self.path, self._agent = path, agent
        self.created: list[Place] = []  # Containers that we had to add, `()` being the file itself.
        self._before = self._read()
        data = self._before or b""
        try:
            text = data.decode("utf-8-sig")
            self.text = self._first_text = text if text.strip() else _EMPTY
            is_object = isinstance(json.loads(self._plain_text, parse_constant=_not_json), dict)
        except UnicodeDecodeError:
            self.refuse("is not UTF-8", "Save it as UTF-8")
        except (ValueError, RecursionError) as error:
            barred = "trailing commas" if agent == "gemini" else "comments and trailing commas"
            self.refuse(f"is not valid JSON ({error})", f"Correct it: {barred} are not allowed")
        if not is_object:
            self.refuse("does not hold a JSON object", "Correct it")
        if self._before is None:
            self.created.append(())

    @property
    def _plain_text(self) -> str:
        return json_text.without_comments(self.text) if self._agent == "gemini" else self.text

    def refuse(self, fault: str, remedy: str) -> NoReturn:
        raise LedgerError(f"{self.path} {fault}, so it has not been touched. {remedy}, and run again.")

    def _read(self) -> bytes | None:
        try:
            if self.path.stat().st_size > _LARGEST:
                self.refuse("is over 64 MB", "Check that it is the right file")
            return self.path.read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            self.refuse(f"cannot be read ({error.strerror})", "Check its permissions")

    def get(self, *place: str | int) -> Any:
        value = json.loads(self._plain_text)
        for key in place:
            try:
                value = value[key]
            except (LookupError, TypeError):
                return None
        return value

    def ensure(self, place: tuple[str, ...], shape: type[dict[str, Any]] | type[list[Any]]) -> None:
        """Make sure that there is a container of this shape, with objects above it."""
        if place[:-1]:
            self.ensure(place[:-1], dict)
        if place[-1] not in self.get(*place[:-1]):
            self.add(place[:-1], place[-1], shape())
            self.created.append(place)
        elif not isinstance(self.get(*place), shape):
            self.refuse(f"has a `{'.'.join(place)}` that is not {_SHAPES[shape]}", "Correct it")

    def add(self, place: Place, key: str | None, value: object) -> None:
        self.text = json_text.add(self.text, place, key, value)

    def set(self, place: Place, value: object) -> None:
        if place[-1] not in self.get(*place[:-1]):
            self.add(place[:-1], str(place[-1]), value)
        elif self.get(*place) != value:
            self.text = json_text.replace(self.text, place, value)

    def remove(self, place: Place) -> None:
        self.text = json_text.remove(self.text, place)

    def remove_if_empty(self, places: list[Place]) -> None:
        for place in sorted(places, key=len, reverse=True):
            if place and self.get(*place) in ({}, []):
                self.remove(place)

    @property
    def is_changed(self) -> bool:
        return self.text != self._first_text

    def diff(self) -> str:
        before = self._first_text.splitlines() if self._before else []
        # No context lines: the file may hold keys.
        lines = difflib.unified_diff(
            before, self.text.splitlines(), str(self.path), str(self.path), n=0, lineterm=""
        )
        return "\n".join(lines)

    def save(self, home: Home, may_delete: bool = False) -> Path | None:
        """Write any change, and return where the old file was backed up."""
        if not self.is_changed:
            return None
        target = Path(os.path.realpath(self.path))  # A dotfile manager's link stays a link.
        if self._before is not None and not os.access(target, os.W_OK):
            self.refuse("is read-only", "Make it writable, or choose another --scope")
        backup = None
        if self._before is not None:
            moment = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
            backup = (
                home.backups
                / f"{self._agent.removesuffix('-code')}-{self.path.stem.lstrip('.')}-{moment}.json"
            )
            write_private(backup, self._before)
        if may_delete and "".join(self.text.split()) == "{}" and not self.path.is_symlink():
            target.unlink()
        else:
            self._replace(target)
        return backup

    def _replace(self, target: Path) -> None:
        mark = codecs.BOM_UTF8 if (self._before or b"").startswith(codecs.BOM_UTF8) else b""
        draft = target.with_name(f".{target.name}.beast")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                file.write(mark + self.text.encode("utf-8", "backslashreplace"))
                file.flush()
                os.fsync(file.fileno())
            if self._before is not None:
                shutil.copymode(target, draft)
            if self._read() != self._before:
                self.refuse("was changed by another program meanwhile", "Wait for that to finish")
            replace_file(draft, target)
        except OSError as error:
            self.refuse(
                f"cannot be written ({error.strerror})", "Check its folder's permissions and free space"
            )
        finally:
            draft.unlink(missing_ok=True)
