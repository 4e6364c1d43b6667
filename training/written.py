"""Reads model-written sentences.

A `[codes]` line labels those under it, `{a|b}` gives a choice, and `⏎` is a line break. An ellipsis
stands for any claim above it in the file, so that doubt is learnt whatever is doubted. Under `[=]`, that
claim keeps its codes.
"""

import re
from itertools import product
from pathlib import Path
from random import Random

_CHOICE = re.compile(r"\{([^{}]*)\}")
_MOST_FORMS = 60
_NO_CLAIM = ("-", "x", "u")


def written_sentences(path: Path) -> list[tuple[str, str]]:
    """Each sentence with its codes. Of a line with very many forms, a fixed sample."""
    plain: list[tuple[str, str]] = []
    wrapped: list[tuple[str, str]] = []
    codes = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            codes = line.strip("[]")
        elif line and not line.startswith("#"):
            random = Random(line)
            parts = [part.split("|") if n % 2 else [part] for n, part in enumerate(_CHOICE.split(line))]
            forms = ["".join(form).strip().replace("⏎", "\n") for form in product(*parts)]
            if "…" not in line:
                plain += [(form, codes) for form in random.sample(forms, min(len(forms), _MOST_FORMS))]
                continue
            claims = random.sample([each for each in plain if each[1] not in _NO_CLAIM], _MOST_FORMS)
            wrapped += [
                (random.choice(forms).replace("…", text.rstrip(".!:")), own if codes == "=" else codes)
                for text, own in claims
            ]
    return plain + wrapped
