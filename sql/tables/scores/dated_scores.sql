/*
description: Each score with its local day, its weight and what it can be grouped by.
is_internal: true
mode: view
*/
select
    scores.*,
    scores.occurred_at::date as day,
    1 / scores.sampling_probability as weight,
    sessions.project,
    coalesce(sessions.agent, 'claude-code') as agent,
    turns.model,
    turns.client_version,
from scores
left join turns using (turn_id)
left join sessions on scores.session_id = sessions.session_id
