with results as (
    select turn_id, dimension, source, score from internal.offline_scores where source = 'structural'
    union all
    select turn_id, dimension, 'judge', score from judge_verdicts where is_current
),

audits as (
    select turn_id, audit as dimension, coalesce(bool_or(score = 0), false) as is_flagged,
    from (select *, unnest(['any', dimension, if(source = 'judge', 'judge', null)]) as audit from results)
    where audit is not null
    group by turn_id, audit
),

complaints as (
    select
        corrected_turn_id as turn_id,
        coalesce(
            labels.about,
            if(
                reason in ('still_broken', 'fault', 'error_log')
                and corrected_turn_id in (select turn_id from results where dimension = 'verification_by_evidence'),
                'verification_by_evidence',
                null
            )
        ) as about,
    from internal.correction_readings as corrections
    left join labels on labels.turn_id = corrections.prompt_turn_id and labels.dimension = 'correction'
    where labels.label is distinct from 'no' and is_flagged
),

corrected as (
    select distinct turn_id, unnest(['any', 'judge', about]) as dimension from complaints
),

recall as (
    select
        dimension,
        count(is_flagged) as corrected,
        count(*) filter (is_flagged) as caught,
        count(*) - count(is_flagged) as unaudited,
        list(turn_id order by started_at desc, turn_id) filter (not is_flagged) as missed_turn_ids,
    from corrected
    inner join turns using (turn_id)
    left join audits using (turn_id, dimension)
    group by dimension
),

overall as (
    select dimension, count(*) as audited, avg(is_flagged::integer) as flagged_share from audits group by dimension
)

select recall.* replace (coalesce(missed_turn_ids, []) as missed_turn_ids), audited, flagged_share,
from recall
inner join overall using (dimension)
