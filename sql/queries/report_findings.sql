-- One row for each turn in which a kind of finding could have happened, and whether it did.
create or replace temp table chances as
with leaks as (
    select
        dimension as kind,
        turn_id,
        score = 0 as is_hit,
        case reason when 'check_failed' then 2 when 'nothing_ran' then 1 else 0 end as severity,
        reason,
        evidence,
        quote,
        tool_call_ids,
    from scores
)

select leaks.*, session_id, day, started_at, project, output_tokens,
from leaks
inner join reported_turns using (turn_id)
