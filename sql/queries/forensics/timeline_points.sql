-- All that happened in the sessions of the temporary table `shown`, in order.
-- A flag follows what it is about. A fork can carry on a turn that is another session's.
with pairs as materialized (
    select tool_call_id, session_id, turn_id, call_no, result_no,
    from internal.call_index
    where session_id in (from shown)
),

results as materialized (
    select entry_no, label, result from internal.entries where entry_no in (select result_no from pairs)
),

responses as materialized (
    select
        * exclude (model, stop_reason),
        list_sum([input_tokens, output_tokens, cache_read_tokens, cache_write_tokens]) as tokens,
    from messages
    where session_id in (from shown)
),

calls as materialized (
    select
        pairs.session_id,
        pairs.turn_id,
        pairs.tool_call_id,
        sent.position,
        sent.occurred_at,
        sent.agent_id,
        sent.message_id,
        sent.label as tool,
        sent.detail as tool_kind,
        sent.cwd,
        sent.input,
        coalesce(results.label, 'unknown') as outcome,
        results.result,
    from pairs
    inner join internal.entries as sent on pairs.call_no = sent.entry_no
    left join results on pairs.result_no = results.entry_no
),

prompts as materialized (
    select
        session_id, turn_id, position, started_at, kind, status, prompt,
        row_number() over (partition by session_id order by position, turn_id) as number,
    from turns
    where session_id in (from shown)
),

happenings as (
    select
        'prompt' as kind, session_id, turn_id, position, started_at as occurred_at, prompt as text,
        kind as title, status as outcome, number as turn_number,
    from prompts

    union all by name
    select
        'call' as kind,
        calls.* exclude (message_id),
        if(row_number() over (partition by message_id order by calls.position) = 1, text, null) as text,
        round(tokens / greatest(tool_call_count, 1))::bigint as tokens,
        health,
        [compressibility, file_revisits, bash_errors, tool_diversity, blind_retries, null_edits] as signals,
    from calls
    left join responses using (message_id)
    left join call_health using (tool_call_id)

    union all by name
    select 'reply' as kind, session_id, turn_id, position, created_at as occurred_at, agent_id, text, tokens,
    from responses
    where tool_call_count = 0 and text is not null

    union all by name
    select kind, session_id, turn_id, position, occurred_at, agent_id, text,
    from turn_events
    where
        session_id in (from shown)
        and kind in (
            'api_error', 'brief', 'compaction', 'compact_summary', 'gap', 'interruption', 'queued_prompt', 'refusal'
        )
),

dismissed as (
    select family, subject_id from internal.rulings where ruling = 'dismissed'
),

findings as (
    select
        'leak' as kind, prompts.session_id, turn_id, coalesce(ends.position, prompts.position) as position,
        dimension || coalesce(': ' || evidence, '') as title, quote as text, tool_call_ids as evidence_ids,
    from scores
    inner join prompts using (turn_id)
    left join (
        select turn_id, max(position) as position from responses where agent_id is null group by turn_id
    ) as ends using (turn_id)
    where score = 0

    union all by name
    select
        'correction' as kind, prompts.session_id, prompts.turn_id, quote as title,
        coalesce(
            (
                select min(position) from turn_events
                where
                    turn_id = prompts.turn_id
                    and kind = if(source = 'mid_turn', 'queued_prompt', source)
                    and contains(text, left(quote, 20))
            ),
            prompts.position
        ) as position,
    from corrections
    inner join prompts on prompt_turn_id = prompts.turn_id

    union all by name
    select
        'alert' as kind, calls.session_id, calls.turn_id, position, calls.agent_id, reason as title,
        tool_call_ids as evidence_ids,
    from spiral_alerts
    inner join calls using (tool_call_id)
    where not exists (from dismissed where family = 'spiral' and subject_id = calls.turn_id)

    union all by name
    select
        'signal' as kind, prompts.session_id, prompts.turn_id, coalesce(calls.position, prompts.position) as position,
        detail as title, list_filter([tool_call_id], lambda id: id is not null) as evidence_ids,
    from signal_events
    inner join prompts using (turn_id)
    left join calls using (tool_call_id)
    anti join dismissed on family = signal and subject_id = signal_events.tool_call_id
    where signal != 'interruption'

    union all by name
    select
        'nudge' as kind, said.session_id, said.turn_id, said.occurred_at, said.kind as title, said.text,
        if(is_delivered, 'delivered', 'not seen in the transcript') as outcome,
        coalesce(calls.position, greatest(earlier.position, prompts.position), 0) as position,
    from nudges as said
    asof left join responses as earlier on said.session_id = earlier.session_id and said.occurred_at >= earlier.created_at
    left join calls on said.tool_call_id = calls.tool_call_id
    left join prompts on said.turn_id = prompts.turn_id
    where said.session_id in (from shown)
)

select * exclude (position, rank, occurred_at), strftime(occurred_at, '%Y-%m-%d %H:%M:%S') as local_time,
from (from happenings union all by name select *, 1 as rank from findings)
order by session_id, position, rank nulls first, kind, tool_call_id, title
