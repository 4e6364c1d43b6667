description: The archive of what the hooks recorded. One row for each run of a hook.
group: archive
is_internal: true
build: ingest
source: hook_files
