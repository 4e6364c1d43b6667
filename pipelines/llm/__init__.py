"""Calls to a language model: two back ends behind one interface, under one budget."""
