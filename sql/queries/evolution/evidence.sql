-- What an amendment may cite: leaks that the user's labels don't dispute, and corrections.
create or replace temp view recent_turns as
from turns where started_at::date between getvariable('first_day') and getvariable('last_day');

create or replace temp view citable_leaks as
select turn_id, scores.session_id, dimension, quote, evidence, occurred_at,
from scores
semi join recent_turns using (turn_id)
anti join (from labels where label = 'no') as disputed using (turn_id, dimension)
where score = 0 and dimension not in (select dimension from calibration where is_current and is_distrusted);

create or replace temp view citable_corrections as
select corrected_turn_id as turn_id, session_id, reason, quote, occurred_at,
from corrections
where
    source != 'legacy'
    and quote is not null
    and corrected_turn_id in (select turn_id from recent_turns)
    and prompt_turn_id not in (select turn_id from labels where dimension = 'correction' and label = 'no');
