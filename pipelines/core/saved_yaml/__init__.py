"""YAML files that people write by hand."""
