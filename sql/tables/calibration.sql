-- One tally for each session, as models/calibration.py takes them.
with per_session as (
    select
        scores.dimension,
        scores.version,
        min(source) as source,
        max(counted_at) as last_counted_at,
        [
            count(*) filter (score = 0),
            count(*),
            sum((1 - score) / scores.sampling_probability),
            sum(1 / scores.sampling_probability)
        ] as scored,
        [count(*) filter (score = 0 and label = 'yes'), count(label) filter (score = 0)] as flagged,
        [count(*) filter (score = 1 and label = 'yes'), count(label) filter (score = 1)] as passed,
    from internal.versioned_scores as scores
    left join (from labels where label != 'skip' and sampling_probability is not null) as drawn
        using (turn_id, dimension, version)
    group by scores.dimension, scores.version, scores.session_id
)

select
    dimension,
    version,
    min(source) as source,
    row_number() over (partition by dimension order by max(last_counted_at) desc nulls last, version desc) = 1
        as is_current,
    list(scored) as scored,
    list(flagged) as flagged,
    list(passed) as passed,
from per_session
group by dimension, version
order by dimension, version
