-- Each reading that the judge should decide and has not, as the flag that it would be. The most uncertain first.
with readings as (
    select
        turn_id as subject_id, 'verification_by_evidence' as dimension, [turn_id] as turn_ids,
        tool_call_ids[if(reason = 'check_failed', -1, 1)] as tool_call_id, *,
    from internal.claim_readings
    union all by name
    select
        correction_id as subject_id,
        'correction' as kind,
        prompt_turn_id as turn_id,
        [corrected_turn_id] || if(corrected_turn_id = prompt_turn_id, [], [prompt_turn_id]) as turn_ids,
        source as correction_source,
        session_id, reason, quote, confidence, is_uncertain,
    from internal.correction_readings
)

select
    subject_id, readings.kind, dimension, readings.session_id, turn_id, tool_call_id, confidence, evidence, quote,
    reason, correction_source, turn_ids, tool_call_ids,
    started_at as occurred_at,
    current_date - started_at::date as days_ago,
from readings
inner join turns using (turn_id)
where
    is_uncertain
    and status in ('finished', 'interrupted')
    and turns.kind != 'shell'
    -- The user's mark would outrank the answer.
    and (coalesce(dimension, readings.kind), subject_id) not in (select family, subject_id from internal.rulings)
order by abs(confidence - 0.5) nulls last, md5(turn_id), subject_id
