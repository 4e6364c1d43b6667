with marked as (
    select *, turn_id in (select turn_id from scores where turn_id is not null) as is_scored from reported_turns
),

-- Work with no turn has no project or day either, so only an unfiltered report counts it.
without_turn as (
    select coalesce(sum(tool_call_count), 0) as calls, coalesce(sum(output_tokens), 0) as tokens,
    from messages
    where turn_id is null and $is_whole_ledger
)

select
    min(day) as first_day,
    max(day) as last_day,
    count(distinct session_id) as sessions,
    count(distinct project) as projects,
    count(*) as turns,
    count(*) filter (kind = 'human') as human_turns,
    coalesce(sum(tool_call_count), 0) + (select calls from without_turn) as tool_calls,
    coalesce(sum(output_tokens), 0) + (select tokens from without_turn) as output_tokens,
    coalesce(sum(read_count), 0) as reads,
    coalesce(sum(edit_count), 0) as edits,
    count(*) filter (is_scored) as scored_turns,
    histogram(if(status = 'finished', 'not_applicable', status)) filter (not is_scored) as unscored_turns,
    (
        select count(*) from turns inner join sessions using (session_id)
        where turns.started_at::date > current_date and ($projects = [] or list_contains($projects, project))
    ) as future_turns,
    (select calls from without_turn) as calls_without_turn,
    (select count(*) from hook_sessions where not has_transcript) as sessions_without_transcript,
    (
        select count(*) from internal.source_files
        where not starts_with(path, $own_files)
    ) as files,
    (select count(*) from rejected_lines) as rejected_lines,
    (select coalesce(sum(row_count), 0) from row_types where not is_known) as unknown_rows,
from marked
left join (select turn_id, read_count, edit_count from turn_signals) using (turn_id)
