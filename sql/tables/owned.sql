select owners.*, entries.* exclude (entry_no, session_id, kind),
from internal.owned_entries as owners
inner join internal.entries using (entry_no)
