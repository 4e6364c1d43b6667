description: The archive of what the hooks recorded. One row for each run of a hook.
is_internal: true
mode: archive
