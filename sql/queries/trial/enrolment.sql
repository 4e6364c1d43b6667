-- A session that began before the trial may already hold the text on trial, so it is left out, like a fork.
create or replace temp table enrolment as
with beginnings as (
    select
        session_id,
        min(occurred_at) as first_seen_at,
        arg_min(event = 'SessionStart' and detail in ('resume', 'compact'), occurred_at) as is_continued,
    from hook_events
    group by session_id
)

select
    session_id,
    case
        when bool_or(arm = 'fork') then 'fork'
        when bool_or(is_continued or epoch(first_seen_at) < $since or epoch(started_at) < $since - 60) then 'earlier'
        else min(arm)
    end as arm,
    bool_or(is_delivered) as is_delivered,
from trial_moments
inner join beginnings using (session_id)
left join sessions using (session_id)
where trial_id = $trial and epoch(occurred_at) <= $until
group by session_id
