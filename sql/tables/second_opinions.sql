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
