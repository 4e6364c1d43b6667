description: The archived entries that count, with their owners.
group: facts
is_internal: true
build: view
depends_on: [owned_entries]
