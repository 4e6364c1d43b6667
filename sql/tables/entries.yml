description: The archive. One row for each thing that each transcript file said, redacted and clipped.
group: archive
is_internal: true
build: ingest
