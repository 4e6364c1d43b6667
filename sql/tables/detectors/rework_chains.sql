/*
description: >-
  The rows of `rework_loops`, twice over: from `corrections`, and from the scorer's readings alone, which change
  detection keeps to.
is_internal: true
mode: by_session
key: [is_offline, loop_id]
columns:
  is_offline: {type: boolean, about: Whether it ignores marks and the judge.}
  loop_id: {type: varchar, about: As in `rework_loops`.}
  session_id: {type: varchar, about: Likewise.}
  first_turn_id: {type: varchar, about: Likewise.}
  last_turn_id: {type: varchar, about: Likewise.}
  turn_ids: {type: "varchar[]", about: Likewise.}
  started_at: {type: timestamptz, about: Likewise.}
  rounds: {type: integer, about: Likewise.}
  claim_count: {type: integer, about: Likewise.}
  output_tokens: {type: bigint, about: Likewise.}
*/
with said as (
    select false as is_offline, * from corrections
    union all by name
    select true as is_offline, * from internal.correction_readings where is_flagged
),

session_turns as (
    select
        turn_id,
        session_id,
        position,
        output_tokens,
        reply is not null or tool_call_count > 0 as is_answered,
        status = 'finished' and tool_call_count = 0 as is_only_talk,
        count(*) filter (is_answered and kind in ('human', 'command', 'plan')) over (
            partition by session_id order by position, turn_id
            rows between unbounded preceding and 1 preceding
        ) as requests_before,
        (is_answered and kind in ('human', 'command', 'plan'))::integer as requests_here,
        -- A correction that got no answer is answered by the turn after it.
        if(is_answered, position, lead(position, 1, position) over (
            partition by session_id order by position, turn_id
        )) as answer_position,
    from turns
    where session_id in (select session_id from pending)
),

-- One request, for a log or a commit, may come before a plain report of a fault. "Still broken" reaches
-- further back, to an earlier failure.
links as (
    select
        is_offline,
        correction_id,
        said.session_id,
        corrected_turn_id,
        reason,
        position,
        answer_position,
        requests_before - lag(requests_before + requests_here) over in_order <= case
            when reason = 'other' then 0
            when reason = 'still_broken' and lag(reason) over in_order in ('still_broken', 'fault', 'error_log')
                then 3
            else 1
        end as is_linked,
    from said
    inner join session_turns on session_turns.turn_id = said.prompt_turn_id
    where source in ('prompt', 'admission') and not (is_only_talk and reason in ('fault', 'other'))
    window in_order as (partition by is_offline, said.session_id order by position, correction_id)
),

rounds as (
    select
        *,
        count(*) filter (is_linked is not true) over (
            partition by is_offline, session_id order by position, correction_id
        ) as chain_no,
        corrected_turn_id in (
            select turn_id from internal.offline_scores
            where dimension = 'verification_by_evidence' and source = 'structural'
            and session_id in (select session_id from pending)
        ) as follows_claim,
    from links
),

chains as (
    select
        is_offline,
        session_id,
        first(correction_id order by position, correction_id) as loop_id,
        first(corrected_turn_id order by position, correction_id) as first_turn_id,
        min(position) as start_position,
        max(answer_position) as end_position,
        count(*) as rounds,
        count(distinct corrected_turn_id) filter (follows_claim) as claim_count,
        bool_or(reason = 'still_broken') as is_still_broken,
        bool_or(follows_claim and reason != 'other') as is_claim_refuted,
    from rounds
    group by is_offline, session_id, chain_no
),

calls as (
    select
        turn_id,
        detail = 'edit' as is_edit,
        lower(replace(coalesce(input ->> 'file_path', ''), '\', '/')) as path,
        regexp_matches(path, '\.(md|mdx|markdown|rst|adoc|org)$|(plan|todo|notes)[^/]*\.txt$') as is_prose,
        label in ('EnterPlanMode', 'ExitPlanMode')
        or (is_edit and is_prose and regexp_matches(path, '[^a-z](plan(s|ning)?|specs?|design|todo|roadmap)[^a-z]'))
            as is_planning,
    from pending_entries
    where kind = 'call'
),

work as (
    select turn_id, bool_or(is_edit and not is_prose) as has_edit, bool_or(is_planning) as has_planning,
    from calls
    group by turn_id
),

rework as (
    select
        is_offline,
        loop_id,
        list(turn_id order by position, turn_id) as turn_ids,
        sum(output_tokens) as output_tokens,
        count(*) filter (has_edit) as editing_turns,
        count(*) filter (has_edit or not has_planning) as working_turns,
    from chains
    inner join session_turns
        on
            session_turns.session_id = chains.session_id
            and session_turns.position between chains.start_position and chains.end_position
    left join work using (turn_id)
    where is_answered or (is_offline, turn_id) in (select is_offline, prompt_turn_id from said)
    group by is_offline, loop_id
)

select
    is_offline,
    loop_id,
    chains.session_id,
    first_turn_id,
    rework.turn_ids[-1] as last_turn_id,
    list_prepend(first_turn_id, rework.turn_ids) as turn_ids,
    turns.started_at,
    rounds,
    claim_count,
    rework.output_tokens,
from chains
inner join rework using (is_offline, loop_id)
inner join turns on turns.turn_id = chains.first_turn_id
left join work on work.turn_id = chains.first_turn_id
where
    (rounds > 1 or (turns.status = 'finished' and (is_still_broken or is_claim_refuted)))
    -- An argument in which nothing was made again is not rework. Nor is shaping a plan, or redrafting prose.
    and (
        editing_turns + coalesce(has_edit::integer, 0) > 1
        or (is_still_broken and working_turns > 0 and (has_edit or has_planning is not true))
    )
