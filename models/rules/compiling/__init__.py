"""Turns a rule's words into checks on tool calls."""
