with moments as (
    select
        id as event_id,
        trial.id as trial_id,
        trial.arm as arm,
        trial.probability as probability,
        unnest(trial.eligible, recursive := true),
    from internal.hook_rows
    where trial.id is not null
)

select
    trial_id,
    events.session_id,
    event_id,
    events.turn_id,
    events.occurred_at,
    moments.kind,
    moments.tool_call_id,
    arm,
    probability,
    -- Phrases and amendments ride in a text that both arms get.
    exists (
        from nudges
        where
            nudges.event_id = moments.event_id
            and nudges.is_delivered
            and (nudges.kind = moments.kind or (arm = 'treated' and moments.kind in ('phrases', 'amendment')))
    ) as is_delivered,
from moments
inner join hook_events as events using (event_id)
