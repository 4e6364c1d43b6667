select * exclude (is_offline),
from internal.rework_chains
where
    not is_offline
    and session_id in (select session_id from pending)
    and loop_id not in (select subject_id from internal.rulings where kind = 'rework_loop' and ruling = 'dismissed')
