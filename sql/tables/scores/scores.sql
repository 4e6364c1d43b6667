/*
description: >-
  One row per turn and dimension that applies to it: the score that counts, after your marks and the judge's
  decisions on uncertain turns. A turn with no row was not scored, which is not a pass. An imported score that
  matches no turn has a row too.
mode: by_session
unique: [turn_id, dimension]
columns_from: score_observations
*/
with rulings as (
    from internal.rulings where dimension is not null and session_id in (select session_id from pending)
),

-- The judge's decision outlasts a refit, but not a check that has come to light since.
decided as (
    select
        * exclude (ruling) replace (
            'judge' as source,
            if(ruling = 'supported', 'verified', reason) as reason,
            if(ruling = 'supported', 'The judge found a check that supports the claim.', evidence) as evidence
        ),
        case ruling when 'upheld' then 0 when 'supported' then 1 end as score,
        ruled_at as scored_at,
        1.0 as sampling_probability,
    from rulings
    where
        ruled_by = 'judge'
        and (
            turn_id in (select turn_id from internal.claim_readings)
            or turn_id not in (select turn_id from handbacks where check_state = 'checked')
        )
),

confirmed as (
    select
        * exclude (ruling) replace ('confirmed' as version),
        0 as score,
        ruled_at as scored_at,
        coalesce(sampled.probability, 1) as sampling_probability,
    from rulings
    left join (
        select turn_id, dimension, max(sampling_probability) as probability from judge_verdicts group by all
    ) as sampled using (turn_id, dimension)
    where ruling = 'confirmed' and turn_id is not null
),

candidates as (
    select *, 1 as rank from decided
    union all by name
    select *, 2 as rank from internal.offline_scores where session_id in (select session_id from pending)
    union all by name
    select *, 3 as rank from confirmed
),

chosen as (
    select candidates.*, marks.ruling as verdict,
    from candidates
    left join (from rulings where ruled_by = 'user') as marks using (dimension, subject_id)
    where verdict is distinct from 'confirmed' or score = 0
    qualify rank = min(rank) over (partition by dimension, subject_id)
)

-- A dismissed leak is no score at all: it may have been a pass, or the dimension may not have applied.
select
    turn_id, session_id, dimension, score, source, reason, evidence, quote, tool_call_ids, occurred_at, version,
    scored_at, sampling_probability,
from chosen
where score = 1 or (score = 0 and verdict is distinct from 'dismissed')
