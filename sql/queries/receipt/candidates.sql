with named as (
    select session_id, max(occurred_at) as last_at,
    from internal.entries
    where
        kind in ('prompt', 'call')
        and session_id in {sessions}
        and epoch(occurred_at) >= {since}
        and (
            git_branch is null
            or git_branch in {branches}
            or regexp_matches(cwd, {mention})
            or (detail = 'shell' and regexp_matches(input, {mention}))
        )
    group by session_id
),

editing as (
    select session_id, max(occurred_at) as last_at,
    from internal.entries
    where
        session_id in {sessions}
        and session_id not in (select session_id from named)
        and kind = 'call'
        and detail = 'edit'
        and regexp_extract(input ->> 'file_path', '[^/\\]*$') in {files}
    group by session_id
)

select session_id,
from (select *, 1 as rank from named union all select *, 2 from editing)
order by rank, last_at desc
