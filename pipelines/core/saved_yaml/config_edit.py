"""Changes a YAML file, keeping the user's comments and order."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from beast_ledger.pipelines.core.home import Home, write_private
from beast_ledger.pipelines.core.saved_yaml.reading import read_tidied


@contextmanager
def editing(path: Path, empty: Any, header: str = "") -> Iterator[Any]:
    """Yields the file's values, or `empty`, and saves them as they are left."""
    from ruamel.yaml import YAML

    text = read_tidied(path) if path.exists() else header
    editor = YAML()
    editor.preserve_quotes, editor.width = True, 200
    if isinstance(empty, dict):
        editor.indent(mapping=2, sequence=4, offset=2)
    values = editor.load(text)
    written = io.StringIO()
    if not values:  # Only comments, which the editor would drop.
        comments = "".join(line for line in text.splitlines(keepends=True) if line.lstrip().startswith("#"))
        written.write(f"{comments.rstrip()}\n".lstrip())
        values = empty
    yield values
    editor.dump(values, written)
    write_private(Path(os.path.realpath(path)), written.getvalue())


def set_values(home: Home, *sections: str, **changes: object) -> None:
    with editing(home.config, {}) as values:
        for section in sections:
            if values.get(section) is None:
                values[section] = {}
            values = values[section]
        values.update(changes)
