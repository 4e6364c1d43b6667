/*
description: Each score under the version that it is calibrated by. An edit of the Constitution makes no new judge.
is_internal: true
mode: view
*/
with named as (
    select
        * replace (if(source = 'judge', regexp_replace(version, '/[^/]*$', ''), version) as version),
        (turn_id, dimension, observations.version) in (
            select turn_id, dimension, version from internal.offline_scores where source != 'legacy'
        ) as does_count,
    from score_observations as observations
    where source != 'legacy'
)

-- A turn's first score stands, so that judging it again cannot move a label out of the stratum it was drawn in.
select
    turn_id,
    session_id,
    dimension,
    source,
    version,
    score,
    evidence,
    sampling_probability,
    max(if(does_count, scored_at, null)) over (partition by turn_id, dimension, version) as counted_at,
from named
qualify row_number() over (partition by turn_id, dimension, version order by scored_at) = 1
