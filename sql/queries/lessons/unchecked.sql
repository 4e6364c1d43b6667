-- Corrections that found fault with code which had just been handed back unchecked, the oldest first.
select
    corrections.prompt_turn_id as turn_id,
    corrections.session_id,
    sessions.project,
    sessions.agent,
    corrections.occurred_at as said_at,
    corrections.quote as text,
    coalesce(turns.output_tokens, 0) as output_tokens,
    true as is_correction,
from corrections
inner join handbacks on corrections.corrected_turn_id = handbacks.turn_id
inner join turns on corrections.prompt_turn_id = turns.turn_id
inner join sessions on corrections.session_id = sessions.session_id
where handbacks.check_state = 'unchecked'
    and handbacks.has_edits
    and corrections.source in ('prompt', 'admission')
    and corrections.reason in ('still_broken', 'fault', 'error_log')
    and not turns.is_rewound
    and sessions.project is not null
order by corrections.occurred_at, corrections.correction_id
