description: The archive of the journal, which holds verdicts, spending and labels.
is_internal: true
mode: archive
