"""What joins us to the agents: installers, the doctor, the MCP server, skills and the plugin."""
