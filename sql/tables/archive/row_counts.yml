description: How many rows of each type each file held, by day.
is_internal: true
mode: archive
