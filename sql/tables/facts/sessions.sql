/*
description: One row per conversation. A fork is its own session, and holds only what it added.
mode: by_session
key: [session_id]
columns:
  session_id: {type: varchar, about: The client's session id.}
  agent: {type: varchar, about: "The agent that wrote it: `claude-code`, `codex`, `gemini`, `copilot` or `opencode`."}
  project: {type: varchar, about: "The first working directory, with a worktree folded into its repository."}
  cwd: {type: varchar, about: "The first working directory, as recorded."}
  entrypoint: {type: varchar, about: "How the client was started, such as `cli` or `sdk-cli`; null in older clients."}
  started_at: {type: timestamptz, about: When its first main-thread row was written.}
  ended_at: {type: timestamptz, about: When its last main-thread row was written.}
  title:
    type: varchar
    about: "The name that you gave it, else the client's, else the start of its first prompt; null with none of those."
*/
with candidates as (
    select
        session_id,
        position,
        case
            when label = 'title' then if(detail = 'custom-title', 1, 2)
            when label in ('human', 'plan') or regexp_matches(text, '<command-args>[^<]') then 3
            else 4
        end as rank,
        regexp_replace(
            if(label = 'plan', split_part(left(text, 600), chr(10) || '## ', 1), left(text, 600)),
            '^Implement the following plan:[\s#]*|<command-message>[^<]*|</?(command-[a-z]+|bash-input)>|\s',
            ' ',
            'g'
        ) as words,
    from pending_entries
    where kind in ('prompt', 'event') and label in ('title', 'human', 'plan', 'command', 'shell')
),

-- The last title, or the first prompt. A bare command, such as `/clear`, says least.
titles as (
    select
        session_id,
        trim(regexp_replace(arg_min(words, (rank, if(rank < 3, -position, position), words)), ' +', ' ', 'g')) as words,
    from candidates
    where trim(words) != ''
    group by session_id
)

select
    session_id,
    coalesce(min(client), 'claude-code') as agent,
    coalesce(arg_min(project, position), arg_min(cwd, position)) as project,
    arg_min(cwd, position) as cwd,
    arg_min(entrypoint, position) as entrypoint,
    min(occurred_at) as started_at,
    max(occurred_at) as ended_at,
    any_value(if(length(words) > 100, rtrim(left(words, 99)) || '…', words)) as title,
from pending_entries
left join titles using (session_id)
where agent_id is null and row_type in ('user', 'assistant')
group by session_id
