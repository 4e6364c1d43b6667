/*
description: >-
  How many of the turns that you corrected had been flagged. It estimates recall alone: a turn that you did not
  correct may still have leaked.
mode: rebuilt
key: [dimension]
columns:
  dimension:
    type: varchar
    about: >-
      `any` for a leak on any dimension, and `judge` for one on a judged dimension. Otherwise the corrections
      known to concern that dimension: by your word, or because they report a fault after a claim of success.
  corrected: {type: bigint, about: Corrected turns that were audited. Corrections that you rejected are left out., at_least: 0}
  caught: {type: bigint, about: Those that were flagged., at_least: 0}
  unaudited: {type: bigint, about: Corrected turns that have no score or verdict to compare., at_least: 0}
  audited: {type: bigint, about: "All audited turns, corrected or not.", at_least: 0}
  flagged_share: {type: double, about: "The share of those that were flagged, which is what luck would catch.", at_least: 0, at_most: 1}
  missed_turn_ids: {type: "varchar[]", about: "The corrected turns that were not flagged, the latest first."}
*/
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
