-- Copies the archive from the database `old`, without what `is_erased` covers. Deleting in place would
-- leave the text in the file.

-- A drift block may quote an erased turn, and cites turns by id.
create or replace temp macro unquoted(text) as
if(contains(text, 'BEAST DRIFT'), regexp_replace(text, ' e\.g\. "[^"\n]*"', '', 'g'), text);

insert into internal.entries by name
select * replace (if(kind = 'event', unquoted(text), text) as text),
from old.internal.entries
where not is_erased_entry(session_id, entry_id, opener_id, epoch(occurred_at))
order by entry_no;

insert into internal.hook_rows by name
select
    * replace (
        list_transform(said, lambda each: struct_update(
            each,
            text := unquoted(each.text),
            evidence := list_filter(each.evidence, lambda line: not starts_with(line, '  turn '))
        )) as said
    ),
from old.internal.hook_rows
where not is_erased(session_id, epoch(occurred_at));

create temp table erased_turns as
select distinct split_part(entry_id, '#', 1) as turn_id,
from old.internal.entries
where kind = 'prompt'
except select entry_id from internal.entries;

insert into score_observations by name
from old.score_observations
anti join erased_turns using (turn_id)
where not is_erased(session_id, epoch(occurred_at));

-- The journal's files have been scrubbed, and are read again. This keeps what only the archive still has.
insert into internal.journal by name
from old.internal.journal
anti join erased_turns using (turn_id)
where
    type not in ('blocklist', 'proposal', 'check_run')
    and not is_erased(session_id, case
        when type like 'legacy%' and type != 'legacy_constitution' then epoch(occurred_at)
        when type = 'mark' and turn_id is null then try_cast(body ->> '$.flag.at' as double)
        else 1e10
    end);

-- A file's name and cursor say which project and session it was. One that gave no entries may be anyone's,
-- so it keeps its name only if there is something to mend in it.
create temp table emptied as
select source_id from old.internal.entries
union
select source_id from old.internal.source_files anti join old.rejected_lines using (path) where problem is null
except
select source_id from internal.entries;

insert into internal.source_files by name
select
    * exclude (is_emptied) replace (
        if(is_emptied and not starts_with(path, 'hidden:'), 'hidden:' || hashed(path), path) as path,
        if(is_emptied, null, cursor) as cursor
    ),
from (select *, source_id in (from emptied) as is_emptied from old.internal.source_files)
where not starts_with(path, getvariable('raw_folder'));

insert into internal.row_counts from old.internal.row_counts
where source_id in (select source_id from internal.source_files except from emptied);

insert into rejected_lines from old.rejected_lines semi join internal.source_files using (path);

insert into internal.state from old.internal.state where key like 'excluded%' or key = 'redaction';
