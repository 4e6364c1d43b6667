-- Each leak of the window, the latest first, with what a drift block may quote and `beast why` may cite.
-- An imported quote may not be the agent's own words.
select dimension, session_id, turn_id, dated_scores.project, cwd, if(source = 'legacy', null, quote) as quote,
from internal.dated_scores
left join (select session_id, cwd from sessions) using (session_id)
where score = 0 and agent = 'claude-code' and day between $first_day and $last_day
order by occurred_at desc, turn_id
