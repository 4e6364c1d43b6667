"""Reads a rollout that Codex has compressed, as it can once one is a week old."""

import sys
from typing import BinaryIO, cast

from beast_ledger.pipelines.sources.agents import head_of, writer_of
from beast_ledger.pipelines.sources.agents.codex import reader
from beast_ledger.pipelines.sources.recorder import Recorder

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def read(file: BinaryIO, out: Recorder) -> None:
    file.seek(0)
    with cast(BinaryIO, zstd.ZstdFile(file)) as unpacked:
        try:
            if writer_of(head_of(unpacked)) == "codex":
                reader.read(unpacked, out)
            else:
                out.reject(0, "the file is compressed, and is not Codex's: unpack it with `zstd -d`")
        except (zstd.ZstdError, EOFError):
            out.reject(0, "the compressed file is damaged")
            out.gap()
