-- An older detector's or judge's score never counts, even where today's gives none.
select *,
from score_observations
where
    session_id in (select session_id from pending)
    and case source
        when 'structural' then version = (select value from internal.state where key = 'version:' || dimension)
        when 'judge' then (turn_id, version) in (select turn_id, version from judge_verdicts where is_current)
    end
