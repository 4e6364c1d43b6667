"""The main report: its data, its page and its terminal summary."""
