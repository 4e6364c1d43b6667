with prefixes as (
    select left(session_id, 12) as prefix, min(session_id) as whole,
    from sessions
    group by prefix
    having count(*) = 1
)

select
    body ->> 'kind' as kind,
    occurred_at,
    coalesce(whole, session_id) as session_id,
    body -> 'details' as details,
from internal.journal
left join prefixes on session_id = prefix
where type = 'legacy_event'
