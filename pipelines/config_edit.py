"""Changes one setting in `config.yaml`, keeping the user's comments and order."""

import io
import os
from pathlib import Path

from ruamel.yaml import YAML

from beast_ledger.pipelines.home import Home, write_private
from beast_ledger.pipelines.yaml_file import read_tidied


def set_switch(home: Home, name: str, is_on: bool) -> None:
    text = read_tidied(home.config) if home.config.exists() else ""
    editor = YAML()
    editor.preserve_quotes = True
    editor.indent(mapping=2, sequence=4, offset=2)
    values = editor.load(text)
    written = io.StringIO()
    if values is None:  # Only comments, which the editor would drop.
        written.write(f"{text.rstrip()}\n".lstrip())
        values = {}
    if values.get("feedback") is None:
        values["feedback"] = {}
    values["feedback"][name] = is_on
    editor.dump(values, written)
    write_private(Path(os.path.realpath(home.config)), written.getvalue())
