/*
description: One row per decision on a proposed amendment of the Constitution.
mode: view
columns:
  proposal_id: {type: varchar, about: The proposal.}
  title: {type: varchar, about: What the model called it.}
  dimension: {type: varchar, about: What it is meant to improve.}
  decision: {type: varchar, about: What you decided., values: [accepted, rejected, reverted]}
  decided_at: {type: timestamptz, about: When.}
  version_before: {type: varchar, about: "The Constitution until then, as in `hook_sessions.constitution_hash`."}
  version_after: {type: varchar, about: The Constitution from then on.}
*/
with proposals as (
    select body ->> 'id' as proposal_id, min(body ->> 'title') as title, min(body ->> 'dimension') as dimension,
    from internal.journal
    where type = 'proposal'
    group by proposal_id
),

decisions as (
    select
        body ->> 'id' as proposal_id,
        body ->> 'status' as decision,
        occurred_at as decided_at,
        body ->> 'version_before' as version_before,
        body ->> 'version_after' as version_after,
    from internal.journal
    where type = 'decision'
)

select proposal_id, title, dimension, decision, decided_at, version_before, version_after,
from decisions
inner join proposals using (proposal_id)
