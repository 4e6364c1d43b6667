description: One row per decision on a proposed amendment of the Constitution.
group: loops
build: view
depends_on: [journal]
columns:
  proposal_id: {type: varchar, about: The proposal.}
  title: {type: varchar, about: What the model called it.}
  dimension: {type: varchar, about: What it is meant to improve.}
  decision: {type: varchar, about: What you decided., values: [accepted, rejected, reverted]}
  decided_at: {type: timestamptz, about: When.}
  version_before: {type: varchar, about: "The Constitution until then, as in `hook_sessions.constitution_hash`."}
  version_after: {type: varchar, about: The Constitution from then on.}
