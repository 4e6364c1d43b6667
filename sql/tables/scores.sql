-- An older detector's score never counts, even where today's detector gives none.
select *,
from score_observations
where
    session_id in (select session_id from pending)
    and source = 'structural'
    and version = (select value from internal.state where key = 'version:' || dimension)
