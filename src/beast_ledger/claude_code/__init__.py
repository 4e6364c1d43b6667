"""The Claude Code integration: installer, doctor, MCP server and default Constitution. Internal."""
