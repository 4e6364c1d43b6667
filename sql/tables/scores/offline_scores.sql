/*
description: >-
  `scores` before your marks and the judge's decisions on uncertain turns. Trials, change detection and
  accuracy figures read this, because marks are not blind and the judge comes and goes.
is_internal: true
mode: view
*/
-- An older detector's or judge's score never counts, even where today's gives none.
select *, coalesce(turn_id, session_id || ':' || epoch_us(scored_at)) as subject_id,
from score_observations
where
    case source
        when 'structural' then ('version:' || dimension || '=' || version) in (select key || '=' || value from internal.state)
        when 'judge' then (turn_id, version) in (select turn_id, version from judge_verdicts where is_current)
        when 'legacy' then true
    end
-- Ours before an imported one. beast-mode audited a turn again at each of its stops.
-- With the session in the partition, and no correlated subquery, a filter on sessions reaches the scan.
qualify
    turn_id is null
    or row_number() over (
        partition by session_id, turn_id, dimension order by source = 'legacy', scored_at desc, score
    ) = 1
