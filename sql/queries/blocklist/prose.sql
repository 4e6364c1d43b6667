-- Each finished turn's prose, and whether any judge has looked at it.
select
    turn_id,
    string_agg(text, chr(10) || '|' || chr(10) order by messages.position) as prose,
    turn_id in (
        select turn_id from judge_verdicts
        union
        select turn_id from scores where source = 'legacy' and turn_id is not null
    ) as is_judged,
from turns
semi join sessions on turns.session_id = sessions.session_id and agent = 'claude-code'
inner join messages using (turn_id)
where status = 'finished' and agent_id is null and text is not null and epoch(started_at) between $since and $now
group by turn_id
