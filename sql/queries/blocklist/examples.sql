-- The agent's words where it leaked. A claim's quote is left out: claims never become phrases.
with leaks as (
    select turn_id, session_id, occurred_at, dimension, quote,
    from internal.dated_scores
    where score = 0 and agent = 'claude-code' and quote is not null and dimension != 'verification_by_evidence'
),

-- A turn that the gate sent back to work may have ended well.
gated as (
    select turn_id, session_id, occurred_at, regexp_replace(evidence[1], '^The agent said: ', '') as quote,
    from nudges
    where kind = 'action_gate'
    union all
    select null, session_id, occurred_at, details ->> 'quote',
    from legacy_events
    where kind = 'action_gap'
),

flagged as (
    select turn_id, session_id, dimension from leaks
    union all
    select turn_id, session_id, dimension from internal.rulings where ruling = 'dismissed'
),

gaps as (
    select *, 'action_over_announcement' as dimension,
    from gated
    where not exists (
        from flagged
        where
            flagged.dimension = 'action_over_announcement'
            and flagged.session_id = gated.session_id
            and coalesce(flagged.turn_id = gated.turn_id, true)
    )
)

select
    coalesce(turn_id, session_id || ':' || epoch_us(occurred_at)) as turn,
    session_id,
    epoch(occurred_at) as occurred_at,
    dimension,
    quote,
from (from leaks union all by name from gaps)
where quote is not null and epoch(occurred_at) between $since and $now
order by occurred_at desc, turn, dimension
