description: The archive of the journal, which holds verdicts, spending and labels.
group: archive
is_internal: true
build: ingest
source: journal_files
