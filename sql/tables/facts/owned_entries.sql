/*
description: Each archived thing once, with the session and turn that it belongs to.
is_internal: true
mode: by_session
columns:
  entry_no: {type: bigint, about: The copy that counts.}
  session_id: {type: varchar, about: The session that owns it.}
  turn_id: {type: varchar, about: "Its turn, if it has one."}
  kind: {type: varchar, about: The entry's kind.}
*/
-- A function of the archived entries alone, never of the order in which they arrived.
with claims as not materialized (
    select
        entry_no,
        session_id,
        kind,
        position,
        agent_id,
        opener_id,
        prompt_id,
        tool_call_id,
        task_id,
        is_copy,
        reader_version,
        label,
        text_chars,
        output_tokens,
        stop_reason,
        digest,
        if(kind in ('call', 'result'), kind || coalesce(tool_call_id, entry_id), entry_id) as identity,
    from internal.entries
    where session_id in (select session_id from pending)
),

-- A fork gives every copied prompt the id of its own first prompt.
restamped_prompts as (
    select session_id, position,
    from claims
    where kind = 'prompt' and label = 'human'
    window later as (partition by session_id order by position)
    qualify
        prompt_id = lead(prompt_id) over later
        and identity != lead(identity) over later
),

copied_history as (
    select session_id, max(position) as copied_until,
    from (
        select session_id, position from claims where is_copy
        union all
        select session_id, position from restamped_prompts
    )
    group by session_id
),

-- Few rows are repeated, and hashes find them in little memory.
repeated as materialized (
    select *,
    from claims
    where hash(identity) in (select hash(identity) from claims group by hash(identity) having count(*) > 1)
),

shared as (
    select identity,
    from repeated
    group by identity
    having min(session_id) != max(session_id)
),

own_work as (
    select session_id, min(position) as diverged_at,
    from claims
    anti join shared using (identity)
    where kind in ('prompt', 'reply', 'call') and agent_id is null and session_id in (select session_id from repeated)
    group by session_id
),

-- The original shows no sign of copying. Where no session does, it is the one that
-- added nothing to the shared history, or that added to it first.
copies as materialized (
    select entry_no,
    from repeated
    left join copied_history using (session_id)
    left join own_work using (session_id)
    qualify row_number() over (
        partition by identity
        order by
            copied_until nulls first,
            diverged_at nulls first,
            session_id,
            reader_version desc,
            opener_id nulls last,
            output_tokens desc,
            stop_reason nulls last,
            text_chars desc,
            position,
            digest,
            entry_no
    ) > 1
),

originals as not materialized (
    select entry_no, session_id, kind, position, agent_id, opener_id, prompt_id, task_id, identity,
    from claims
    anti join copies using (entry_no)
),

prompts as (
    select identity as turn_id, session_id, prompt_id, position,
    from originals
    where kind = 'prompt'
),

-- Each piece of work given to a subagent that has a file of its own.
briefs as (
    select
        opener_id,
        min(session_id) as session_id,
        min(agent_id) as agent_id,
        arg_min(prompt_id, position) as prompt_id,
        min(position) as position,
    from originals
    anti join prompts on originals.opener_id = prompts.turn_id
    where agent_id is not null and opener_id is not null
    group by opener_id
),

launched_briefs as (
    select first_briefs.opener_id, arg_min(prompts.turn_id, results.position) as turn_id,
    from (
        select agent_id, arg_min(opener_id, position) as opener_id from briefs group by agent_id
    ) as first_briefs
    inner join originals as results on first_briefs.agent_id = results.task_id
    inner join prompts on results.opener_id = prompts.turn_id
    group by first_briefs.opener_id
),

stamped_briefs as (
    select briefs.opener_id, arg_max(prompts.turn_id, prompts.position) as turn_id,
    from briefs
    inner join prompts using (session_id, prompt_id)
    group by briefs.opener_id
),

openers as (
    select turn_id as opener_id, turn_id from prompts
    union all
    select
        briefs.opener_id,
        coalesce(launched_briefs.turn_id, stamped_briefs.turn_id, running.turn_id) as turn_id,
    from briefs
    asof left join prompts as running
        on briefs.session_id = running.session_id and briefs.position >= running.position
    left join launched_briefs on briefs.opener_id = launched_briefs.opener_id
    left join stamped_briefs on briefs.opener_id = stamped_briefs.opener_id
)

select originals.entry_no, originals.session_id, openers.turn_id, originals.kind,
from originals
left join openers using (opener_id)
order by originals.entry_no
