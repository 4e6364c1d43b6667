# What `beast export` writes. Each column is an expression over the table's `from`, its meaning and its type.
# `mask` gives a pseudonym, and `plain` a name only if it is too simple to be a path or an account.
# The columns under `text` are null without --with-text, so that everyone's files have one schema.
sessions:
  about: One row per conversation.
  from: sessions
  time: started_at
  columns:
    session_id: [mask(session_id), The session., varchar]
    project: [project_mask(project), The project's pseudonym., varchar]
    agent: [agent, "`claude-code`, `codex`, `gemini`, `copilot` or `opencode`.", varchar]
    started_at: [started_at, When it began., timestamp]
    ended_at: [ended_at, When it last wrote., timestamp]
  text:
    project_path: [project, The project's path., varchar]
turns:
  about: One row per prompt and all that answers it.
  from: turns inner join sessions using (session_id)
  time: turns.started_at
  columns:
    turn_id: [mask(turn_id), The turn., varchar]
    session_id: [mask(session_id), Its session., varchar]
    project: [project_mask(project), Its project's pseudonym., varchar]
    kind: [kind, As in the ledger., varchar]
    status: [status, Likewise., varchar]
    started_at: [turns.started_at, When the prompt was written., timestamp]
    ended_at: [turns.ended_at, When the agent last responded., timestamp]
    model: [plain(model), The model., varchar]
    client_version: [plain(client_version), The client's version., varchar]
    tool_call_count: [tool_call_count, "Calls, subagents included.", integer]
    output_tokens: [output_tokens, "Output tokens, likewise.", bigint]
    correction_count:
      - (select count(*) from corrections where corrected_turn_id = turn_id and source != 'legacy')::integer
      - Times that the user corrected this turn.
      - integer
  text:
    prompt: [prompt, The prompt., varchar]
    reply: [reply, The last reply., varchar]
scores:
  about: One row per turn and dimension that applies.
  from: internal.dated_scores
  time: occurred_at
  columns:
    turn_id: [mask(turn_id), "The turn; null for an imported score that matches none.", varchar]
    session_id: [mask(session_id), Its session., varchar]
    project: [project_mask(project), Its project's pseudonym., varchar]
    occurred_at: [occurred_at, When the turn started., timestamp]
    dimension: [dimension, What was scored., varchar]
    score: [score, "1 is a pass, 0 a leak.", integer]
    source: [source, "`structural`, `judge` or `legacy`.", varchar]
    version: ["if(source = 'judge', 'judge-' || left(sha256(version), 8), version)", The scorer's version. Compare like with like., varchar]
    weight: [weight, How many turns it stands for. It is over 1 where the judge sampled., double]
    model: [plain(model), The turn's model., varchar]
  text:
    quote: [quote, The agent's words., varchar]
    evidence: [evidence, Why it was scored so., varchar]
tool_calls:
  about: One row per call, subagents included.
  from: tool_calls left join (select tool_call_id, kind as alert from spiral_alerts) using (tool_call_id)
  time: called_at
  columns:
    tool_call_id: [mask(tool_call_id), The call., varchar]
    turn_id: [mask(turn_id), "Its turn, if that is known.", varchar]
    session_id: [mask(session_id), Its session., varchar]
    called_at: [called_at, When it was sent., timestamp]
    tool_kind: [tool_kind, As in the ledger., varchar]
    tool:
      - if(tool_kind in ('mcp', 'other', 'delegate'), null, plain(tool))
      - Its name; null for the kinds `mcp`, `delegate` and `other`, whose names may be your own.
      - varchar
    outcome: [outcome, As in the ledger., varchar]
    is_subagent: [agent_id is not null, Whether a subagent sent it., boolean]
    spiral_alert: [alert, "The kind of alert that it raised, if any.", varchar]
  text:
    command: [command, The shell command., varchar]
    file_path: [file_path, The file., varchar]
handbacks:
  about: One row per finished turn.
  from: handbacks inner join (select turn_id, project, turns.started_at from turns join sessions using (session_id)) using (turn_id)
  time: started_at
  columns:
    turn_id: [mask(turn_id), The turn., varchar]
    session_id: [mask(session_id), Its session., varchar]
    project: [project_mask(project), Its project's pseudonym., varchar]
    started_at: [started_at, When the turn started., timestamp]
    check_state: [check_state, As in the ledger., varchar]
    has_edits: [has_edits, Whether this turn changed code., boolean]
  text:
    evidence: [evidence, "Why, in a sentence.", varchar]
flags:
  about: One row per thing held against the agent, dismissed ones included.
  from: flags
  time: occurred_at
  columns:
    flag_id: [mask(flag_id), The flag., varchar]
    turn_id: [mask(turn_id), "Its turn, if that is known.", varchar]
    session_id: [mask(session_id), Its session., varchar]
    tool_call_id: [mask(tool_call_id), "The call to look at first, where there is one.", varchar]
    project: [project_mask(project), Its project's pseudonym., varchar]
    occurred_at: [occurred_at, When the turn started., timestamp]
    kind: [plain(kind), As in the ledger., varchar]
    source: [source, "`structural`, `judge` or `legacy`.", varchar]
    confidence: [confidence, "The chance that it is right, where a calibrated scorer raised it.", double]
    verdict: [verdict, "`confirmed`, `dismissed` or null.", varchar]
  text:
    quote: [quote, "The agent's words or, for a correction, the user's.", varchar]
    evidence: [evidence, Why it was raised., varchar]
