"""Changes settings in `config.yaml`, keeping the user's comments and order."""

import io
import os
from pathlib import Path

from ruamel.yaml import YAML

from beast_ledger.pipelines.core.home import Home, write_private
from beast_ledger.pipelines.core.saved_yaml.reading import read_tidied


def set_values(home: Home, section: str, **changes: object) -> None:
    text = read_tidied(home.config) if home.config.exists() else ""
    editor = YAML()
    editor.preserve_quotes = True
    editor.indent(mapping=2, sequence=4, offset=2)
    values = editor.load(text)
    written = io.StringIO()
    if values is None:  # Only comments, which the editor would drop.
        written.write(f"{text.rstrip()}\n".lstrip())
        values = {}
    if values.get(section) is None:
        values[section] = {}
    values[section].update(changes)
    editor.dump(values, written)
    write_private(Path(os.path.realpath(home.config)), written.getvalue())
