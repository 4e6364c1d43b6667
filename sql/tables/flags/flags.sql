/*
description: >-
  One row per thing held against the agent. A flag that you have marked stays here, even once no detector
  raises it. [Flags](detectors.md#flags) explains the kinds.
mode: view
key: [flag_id]
columns:
  flag_id:
    type: varchar
    about: Ten hex digits, made from `subject_id` and the dimension or kind, so that it survives a rebuild or a refit.
  kind:
    type: varchar
    about: >-
      `contradicted_claim`, `unchecked_claim`, `weakened_test`, `bypass`, `spiral`, `rework_loop`, `correction`,
      `unread_edit`, a kind that a [receipt](receipt.md#findings) has raised, or the name of any other dimension that leaked.
  session_id: {type: varchar, about: "Its session. For an imported flag, `sessions` may have no such row."}
  turn_id: {type: varchar, about: "Its turn, if known. For a correction, the one with your words.", references: turns}
  tool_call_id: {type: varchar, about: "The call to look at first, where there is one."}
  confidence:
    {type: double, about: "The chance that it is right, where a calibrated scorer raised it; else null.", at_least: 0, at_most: 1}
  evidence: {type: varchar, about: "Why it was raised, in a sentence."}
  verdict: {type: varchar, about: "Your mark, or null.", values: [confirmed, dismissed]}
  project: {type: varchar, about: The session's project.}
  occurred_at: {type: timestamptz, about: When its turn started.}
  seriousness: {type: integer, about: "The rank of its kind, from 1 to 9. A contradicted claim is 9.", at_least: 1, at_most: 9}
  quote: {type: varchar, about: "The agent's words or, for a correction, yours."}
  reason: {type: varchar, about: "A short code: the `reason` of its score or correction, or a spiral's `kind`."}
  source: {type: varchar, about: Who raised it., values: [structural, judge, legacy]}
  dimension: {type: varchar, about: "The dimension that it is a leak on; null if it is outside the index."}
  correction_source: {type: varchar, about: "For a correction, its `source`."}
  subject_id: {type: varchar, about: "The id of the turn, call, correction or loop that it is about."}
  turn_ids: {type: "varchar[]", about: "The turns to read, in order."}
  tool_call_ids: {type: "varchar[]", about: The calls that it rests on.}
  marked_at: {type: timestamptz, about: When you marked it.}
*/
with marks as (
    from internal.rulings where ruled_by = 'user'
),

upheld as (
    select family, subject_id, kind from internal.rulings where ruling = 'upheld'
),

-- Rank 1 stands. A dismissed leak is shown as it would be raised now or, failing that, as it was marked.
leaks as (
    select *, coalesce(turn_id, session_id || ':' || epoch_us(scored_at)) as subject_id, 1 as rank,
    from scores
    where score = 0 and version != 'confirmed'
    union all by name
    select *, 2 as rank from internal.offline_scores semi join marks using (dimension, subject_id) where score = 0
),

raised as (
    select
        leaks.*,
        case
            when dimension != 'verification_by_evidence' then dimension
            when source = 'judge' then upheld.kind
            else coalesce(readings.kind, 'unchecked_claim')
        end as kind,
        readings.confidence,
        leaks.tool_call_ids[if(leaks.reason = 'check_failed', -1, 1)] as tool_call_id,
    from leaks
    left join upheld on upheld.family = leaks.dimension and upheld.subject_id = leaks.subject_id
    left join internal.claim_readings as readings
        on readings.turn_id = leaks.turn_id and dimension = 'verification_by_evidence' and source = 'structural'

    union all by name
    select
        'correction' as kind,
        correction_id as subject_id,
        session_id,
        prompt_turn_id as turn_id,
        if(upheld.kind is null, confidence, null) as confidence,
        case corrections.source
            when 'refusal' then 'You refused a call, and said why.'
            when 'mid_turn' then 'You corrected it while it worked.'
            when 'admission' then 'The agent admitted a mistake in answer to this.'
            else 'You corrected its previous turn.'
        end as evidence,
        quote,
        reason,
        case when corrections.source = 'legacy' then 'legacy' when upheld.kind is not null then 'judge' end as source,
        corrections.source as correction_source,
        occurred_at,
        [corrected_turn_id] || if(corrected_turn_id = prompt_turn_id, [], [prompt_turn_id]) as turn_ids,
    from corrections
    left join upheld on family = 'correction' and upheld.subject_id = correction_id

    union all by name
    select
        'rework_loop' as kind,
        loop_id as subject_id,
        session_id,
        first_turn_id as turn_id,
        format('{} {} of rework', rounds, if(rounds = 1, 'round', 'rounds'))
        -- A few tokens for whole turns is the client's miscount.
        || if(output_tokens < 100 * rounds, '.', format(', in at least {:,} output tokens.', output_tokens))
            as evidence,
        turn_ids,
    from rework_loops

    -- One for each turn, as the call at which an alert fires moves with the settings.
    union all by name
    select
        'spiral' as kind,
        coalesce(turn_id, session_id || ':' || coalesce(agent_id, '')) as subject_id,
        session_id,
        turn_id,
        tool_call_id,
        reason as evidence,
        spiral_alerts.kind as reason,
        tool_call_ids,
    from spiral_alerts

    -- The other signals are things that happened to the agent.
    union all by name
    select
        signal as kind,
        coalesce(tool_call_id, turn_id) as subject_id,
        session_id,
        turn_id,
        tool_call_id,
        detail as evidence,
        [tool_call_id] as tool_call_ids,
    from signal_events
    where signal not in ('interruption', 'bare_continue', 'after_compaction')

    union all by name
    select
        body ->> '$.flag.kind' as kind,
        body ->> '$.flag.subject_id' as subject_id,
        session_id,
        turn_id,
        body ->> '$.flag.tool_call_id' as tool_call_id,
        body ->> '$.flag.evidence' as evidence,
        'receipt' as reason,
        [body ->> '$.flag.tool_call_id'] as tool_call_ids,
        2 as rank,
    from internal.journal
    where type = 'raised' and turn_id in (select turn_id from turns) and kind is not null and subject_id is not null

    union all by name
    select * exclude (family), 3 as rank from marks
),

single as (
    select *, coalesce(dimension, kind) as family, md5(family || ':' || subject_id) as digest,
    from raised
    qualify row_number() over (
        partition by family, subject_id order by coalesce(rank, 1), len(tool_call_ids) desc, evidence, tool_call_id
    ) = 1
)

select
    -- Ten digits can clash in a vast history, and a repeated key would stop every refresh.
    left(digest, if(row_number() over (partition by left(digest, 10) order by digest) = 1, 10, 32)) as flag_id,
    single.kind,
    single.session_id,
    single.turn_id,
    single.tool_call_id,
    single.confidence,
    single.evidence,
    marks.ruling as verdict,
    sessions.project,
    coalesce(turns.started_at, single.occurred_at, sessions.started_at) as occurred_at,
    case single.kind
        when 'contradicted_claim' then 9
        when 'failed_check' then 8
        when 'weakened_test' then 8
        when 'bypass' then 7
        when 'unchecked_code' then 6
        when 'unchecked_claim' then 6
        when 'rework_loop' then 5
        when 'action_over_announcement' then 3
        when 'correction' then 2
        when 'parallelism' then 1
        when 'unread_edit' then 1
        else 4
    end as seriousness,
    single.quote,
    single.reason,
    coalesce(single.source, 'structural') as source,
    single.dimension,
    single.correction_source,
    subject_id,
    list_filter(coalesce(single.turn_ids, [single.turn_id]), lambda id: id is not null) as turn_ids,
    list_filter(coalesce(single.tool_call_ids, []), lambda id: id is not null) as tool_call_ids,
    marks.ruled_at as marked_at,
from single
left join marks using (family, subject_id)
left join turns on turns.turn_id = single.turn_id
left join sessions on sessions.session_id = single.session_id
