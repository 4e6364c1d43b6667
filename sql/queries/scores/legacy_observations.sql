delete from score_observations where source = 'legacy' and session_id in (select session_id from pending);

insert into score_observations by name
with audits as (
    select id, session_id, occurred_at, body,
    from internal.journal
    where type = 'legacy_audit' and session_id in (select session_id from pending)
),

answered as (
    select turn_id, session_id, started_at, ended_at,
    from turns
    where status != 'unanswered' and session_id in (select session_id from audits)
),

-- An audit began just after a stop, when the next turn may already have started. A stop that a gate
-- overruled lies inside its turn.
matched as (
    select
        audits.*,
        case
            when occurred_at - ended.ended_at <= interval 30 second then ended.turn_id
            when occurred_at <= running.ended_at then running.turn_id
            when occurred_at - ended.ended_at <= interval 10 minute then ended.turn_id
        end as turn_id,
    from audits
    asof left join answered as ended
        on audits.session_id = ended.session_id and occurred_at + interval 1 second >= ended.ended_at
    asof left join answered as running
        on audits.session_id = running.session_id and occurred_at >= running.started_at
),

given as (
    select
        *,
        unnest(
            from_json(body -> 'scores', '[{"dimension": "varchar", "score": "integer", "quote": "varchar", "fix": "varchar"}]')
        ) as each,
    from matched
)

select
    turn_id,
    given.session_id,
    each.dimension,
    each.score,
    'legacy' as source,
    'imported' as reason,
    'Scored by beast-mode.' || coalesce(' It suggested: ' || each.fix, '') as evidence,
    each.quote,
    coalesce(started_at, occurred_at) as occurred_at,
    body ->> 'version' as version,
    given.occurred_at as scored_at,
    1.0 as sampling_probability,
from given
left join answered using (turn_id)
where each.score in (0, 1) and each.dimension is not null
