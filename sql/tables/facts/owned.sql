/*
description: The archived entries that count, with their owners.
is_internal: true
mode: view
*/
select owners.*, entries.* exclude (entry_no, session_id, kind),
from internal.owned_entries as owners
inner join internal.entries using (entry_no)
