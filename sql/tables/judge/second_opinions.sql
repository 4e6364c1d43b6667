/*
description: One row per judged turn, with the judge's view beside the offline detectors'. It changes no score.
mode: rebuilt
key: [turn_id]
columns:
  turn_id: {type: varchar, about: The turn., references: turns}
  version: {type: varchar, about: "The judge's version, as in `judge_verdicts`."}
  judge_claim: {type: varchar, about: The judge's view of the reply., values: [none, supported, unsupported]}
  detector_claim: {type: varchar, about: The detector's., values: [none, supported, unsupported]}
  is_correction_by_judge: {type: boolean, about: Whether the judge takes the prompt for a correction.}
  is_correction_by_detector: {type: boolean, about: Whether the detector does.}
*/
with claims as (
    select turn_id, score from internal.offline_scores
    where dimension = 'verification_by_evidence' and source = 'structural'
)

select
    turn_id,
    body ->> 'version' as version,
    body ->> 'claim' as judge_claim,
    case claims.score when 1 then 'supported' when 0 then 'unsupported' else 'none' end as detector_claim,
    try_cast(body ->> 'is_correction' as boolean) as is_correction_by_judge,
    turn_id in (
        select prompt_turn_id from internal.correction_readings where is_flagged and source in ('prompt', 'admission')
    ) as is_correction_by_detector,
from internal.journal
semi join turns using (turn_id)
left join claims using (turn_id)
where type = 'verdict'
qualify row_number() over (partition by turn_id order by occurred_at desc, id) = 1
