"""Transcripts that were copied through Windows."""

import codecs
import json
import shutil
import tempfile
from pathlib import Path

import pytest

from beast_ledger.pipelines.sources.discovery import list_sources
from beast_ledger.pipelines.sources.read_file import ReadTask, read_files
from tests.sources.agents.writers import Chat, Rollout
from tests.support.transcripts import session


def written(kind):
    writer = {"claude": session, "codex": Rollout}.get(kind, Chat)()
    writer.prompt("Répare ça: 上.")  # In UTF-16, one byte of 上 is that of a line feed.
    writer.respond("Voilà.")
    if kind == "gemini.json":
        return json.dumps(json.loads(writer.document()), indent=2, ensure_ascii=False) + "\n"
    data = writer.text() if kind == "claude" else writer.data() if kind == "codex" else writer.log()
    return "".join(json.dumps(json.loads(line), ensure_ascii=False) + "\n" for line in data.splitlines())


def read(folder, name, data):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / name).write_bytes(data)
    (folder / f"{name}:Zone.Identifier").write_bytes(b"[ZoneTransfer]\r\nZoneId=3\r\n")
    (folder / f"._{name}").write_bytes(b"\x00\x05\x16\x07Mac OS X")
    (file,) = list_sources([folder]).files
    spool = Path(tempfile.mkdtemp(dir=folder))
    read_files([ReadTask(1, file, None)], spool)
    assert not list(spool.glob("rejected_lines.*"))
    return b"".join(path.read_bytes() for path in spool.glob("entries.*")).decode()


@pytest.mark.parametrize("kind", ["claude", "codex", "gemini", "gemini.json"])
@pytest.mark.parametrize(
    ("mark", "encoding", "end"),
    [
        (b"", "utf-8", ""),
        (b"", "utf-8", "\x1a"),  # `copy a + b`
        (codecs.BOM_UTF8, "utf-8", ""),
        (codecs.BOM_UTF16_LE, "utf-16-le", ""),  # PowerShell's `>`
        (codecs.BOM_UTF16_BE, "utf-16-be", ""),
    ],
)
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_copy_reads_as_the_original(tmp_path, kind, mark, encoding, end, line_end):
    text, name = written(kind), kind if "." in kind else f"{kind}.jsonl"
    original = read(tmp_path / "files", name, text.encode())
    assert "Répare ça: 上." in original and "Voilà." in original
    copied = mark + (text.replace("\n", line_end) + end).encode(encoding)
    assert read(tmp_path / "files", name, copied) == original
