"""Lets the agent ask for itself: an MCP server on stdio that reads only the Constitution and the snapshot."""

import time
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

from beast_ledger import __version__
from beast_ledger.claude_code.entries import MCP_NAME
from beast_ledger.hooks.snapshot import read_snapshot
from beast_ledger.models import constitution
from beast_ledger.pipelines.constitution_file import current_text
from beast_ledger.pipelines.home import Home

_LONGEST_DRAFT = 200_000


def make_server(home: Home) -> MCPServer[Any]:
    server: MCPServer[Any] = MCPServer(MCP_NAME, version=__version__, log_level="WARNING")
    only_reads = ToolAnnotations(read_only_hint=True, open_world_hint=False)

    @server.tool(annotations=only_reads)
    def check_framing(draft: str) -> dict[str, Any]:
        """List the Constitution's antipatterns and the blocklist's phrases that occur in a draft reply.

        A match is a prompt to check the work. Rewording to avoid it mends nothing.
        """
        listed = constitution.antipatterns(current_text(home))
        phrases = (read_snapshot(str(home.root)) or {}).get("phrases", {})
        listed |= {
            phrase: f"On the blocklist: it has gone with leaks of {name}." for phrase, name in phrases.items()
        }
        return {
            "antipatterns": constitution.phrases_in(draft[:_LONGEST_DRAFT], listed),
            "phrases_checked": len(listed),
            "is_draft_cut": len(draft) > _LONGEST_DRAFT,
        }

    @server.tool(annotations=only_reads)
    def beast_index() -> dict[str, Any]:
        """The Beast Index (passes over scores) and each dimension's leak rate, over the last 7 days."""
        snapshot = read_snapshot(str(home.root))
        if snapshot is None or snapshot["expires_at"] < time.time():
            return {
                "index": None,
                "dimensions": [],
                "note": "There is no recent snapshot. Run `beast refresh`.",
            }
        rates = snapshot["rates"]
        if not rates.get("dimensions"):
            return {"index": None, "dimensions": [], "note": "Nothing was scored in the last 7 days."}
        return {name: rates[name] for name in ("last_day", "index", "dimensions")}

    return server
