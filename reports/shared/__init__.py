"""Words, templates and output formats that every report uses."""
