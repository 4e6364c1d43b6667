"""Rules: finding them in prose, compiling them into checks on tool calls, and judging a log by them."""
