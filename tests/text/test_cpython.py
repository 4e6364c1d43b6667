"""Each use of Python's private modules gives what the public one does, and survives their loss."""

import json
import re
import sys
from types import SimpleNamespace

import pytest

from beast_ledger.models.text import cpython

VALUE = {"text": "é \ud800\n", "numbers": [1, 2.5, None, True]}


@pytest.fixture(params=["present", "absent", "changed"])
def insides(request, monkeypatch):
    def refuse(*_):
        raise TypeError

    changed = SimpleNamespace(
        make_scanner=refuse, make_encoder=refuse, encode_basestring_ascii=None, compile=refuse
    )
    monkeypatch.setattr(cpython, "_scanners", [])
    if request.param != "present":
        for name in ("_json", "_sre"):
            monkeypatch.setitem(sys.modules, name, changed if request.param == "changed" else None)


def test_json_round_trips(insides):
    assert cpython.dumps(VALUE) == json.dumps(VALUE, separators=(",", ":")).encode()
    assert cpython.loads(cpython.dumps(VALUE)) == VALUE


def test_a_pattern_matches_as_re_does(insides):
    source = r"(?P<count>\d+) (?:passed|failed)"
    pattern = cpython.pattern_from(source, re.I, cpython.compiled_form(source, re.I))
    assert pattern.search("ok: 12 PASSED").groupdict() == {"count": "12"}


def test_a_python_whose_parser_differs_caches_nothing(monkeypatch):
    monkeypatch.delattr(re._compiler, "_code")
    assert cpython.compiled_form("a", 0) is None
