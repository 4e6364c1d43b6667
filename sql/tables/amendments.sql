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
