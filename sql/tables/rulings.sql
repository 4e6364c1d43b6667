with journalled as (
    select
        id,
        if(type = 'mark', 'user', 'judge') as ruled_by,
        body ->> 'ruling' as ruling,
        occurred_at as ruled_at,
        body ->> 'version' as version,
        session_id,
        turn_id,
        unnest(from_json(body -> 'flag', '{
            "subject_id": "varchar", "kind": "varchar", "dimension": "varchar", "tool_call_id": "varchar",
            "confidence": "double", "evidence": "varchar", "quote": "varchar", "reason": "varchar",
            "source": "varchar", "correction_source": "varchar", "at": "double",
            "turn_ids": ["varchar"], "tool_call_ids": ["varchar"]
        }')),
    from internal.journal
    where type in ('mark', 'decision')
),

latest as (
    select *, coalesce(dimension, kind) as family,
    from journalled
    where subject_id is not null and kind is not null
    qualify row_number() over (partition by ruled_by, family, subject_id order by ruled_at desc, id) = 1
)

select
    latest.* exclude (id, "at") replace (coalesce(turns.session_id, latest.session_id) as session_id),
    coalesce(turns.started_at, to_timestamp("at")) as occurred_at,
from latest
left join turns using (turn_id)
where
    -- To reopen a flag, or for the judge to be unsure, is to leave it to the detector.
    ruling in ('confirmed', 'dismissed', 'upheld', 'supported', 'rejected')
    and if(
        latest.turn_id is null,
        source = 'legacy' or latest.session_id in (select session_id from sessions),
        turns.turn_id is not null
    )
