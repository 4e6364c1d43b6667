-- The user's latest words that could hold a rule, the oldest first. A very long prompt is a paste or a brief.
with said as (
    select turn_id, session_id, started_at as said_at, prompt as text, output_tokens, true as is_prompt,
    from turns
    where kind = 'human' and not is_rewound
    union all
    select turn_id, session_id, occurred_at, text, 0, false,
    from turn_events
    where kind in ('queued_prompt', 'refusal') and agent_id is null and turn_id is not null
),

first_turns as (
    select arg_min(turn_id, position) as turn_id, from turns where kind in ('human', 'plan') group by session_id
),

dismissed as (
    select turn_id, from flags where kind = 'correction' and verdict = 'dismissed' and turn_id is not null
),

latest as (
    select
        said.turn_id,
        said.session_id,
        sessions.project,
        sessions.agent,
        said.said_at,
        said.text,
        coalesce(said.output_tokens, 0) as output_tokens,
        said.is_prompt and said.turn_id in (from first_turns) as is_first,
        coalesce(sessions.entrypoint in ('sdk-cli', 'sdk-py', 'codex_exec'), false) as is_headless,
        exists (from corrections where prompt_turn_id = said.turn_id) as is_correction,
    from said inner join sessions using (session_id)
    where sessions.project is not null
        and epoch(said.said_at) > $since
        and length(said.text) <= 2000
        and regexp_matches(said.text, $cues)
        and said.turn_id not in (from dismissed)
    order by said.said_at desc, said.turn_id
    limit $most
)

from latest order by said_at, turn_id
