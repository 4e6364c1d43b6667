with named as (
    select
        * replace (if(source = 'judge', regexp_replace(version, '/[^/]*$', ''), version) as version),
        (turn_id, dimension, observations.version) in (select turn_id, dimension, version from scores) as is_current,
    from score_observations as observations
    where turn_id is not null
)

select turn_id, session_id, dimension, source, version, score, evidence, sampling_probability, scored_at, is_current,
from named
qualify row_number() over (partition by turn_id, dimension, version order by scored_at desc) = 1
