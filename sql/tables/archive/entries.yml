description: The archive. One row for each thing that each transcript file said, redacted and clipped.
is_internal: true
mode: archive
