description: Each score with its local day, its weight and what it can be grouped by.
group: rates
is_internal: true
build: view
depends_on: [scores]
