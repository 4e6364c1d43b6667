# What `beast export` writes. Each column is an expression over the table's `from`, and what it means.
# `mask` gives a pseudonym, and `plain` a name only if it is too simple to be a path or an account.
# The columns under `text` are null without --with-text, so that everyone's files have one schema.
sessions:
  about: One row per conversation.
  from: sessions
  time: started_at
  columns:
    session_id: [mask(session_id), The session.]
    project: [project_mask(project), The project's pseudonym.]
    agent: [agent, "`claude-code`, `codex`, `gemini`, `copilot` or `opencode`."]
    started_at: [started_at, When it began.]
    ended_at: [ended_at, When it last wrote.]
  text:
    project_path: [project, The project's path.]
turns:
  about: One row per prompt and all that answers it.
  from: turns inner join sessions using (session_id)
  time: turns.started_at
  columns:
    turn_id: [mask(turn_id), The turn.]
    session_id: [mask(session_id), Its session.]
    project: [project_mask(project), Its project's pseudonym.]
    kind: [kind, As in the ledger.]
    status: [status, Likewise.]
    started_at: [turns.started_at, When the prompt was written.]
    ended_at: [turns.ended_at, When the agent last responded.]
    model: [plain(model), The model.]
    client_version: [plain(client_version), The client's version.]
    tool_call_count: [tool_call_count, "Calls, subagents included."]
    output_tokens: [output_tokens, "Output tokens, likewise."]
    correction_count:
      - (select count(*) from corrections where corrected_turn_id = turn_id and source != 'legacy')::integer
      - Times that the user corrected this turn.
  text:
    prompt: [prompt, The prompt.]
    reply: [reply, The last reply.]
scores:
  about: One row per turn and dimension that applies.
  from: internal.dated_scores
  time: occurred_at
  columns:
    turn_id: [mask(turn_id), "The turn; null for an imported score that matches none."]
    session_id: [mask(session_id), Its session.]
    project: [project_mask(project), Its project's pseudonym.]
    occurred_at: [occurred_at, When the turn started.]
    dimension: [dimension, What was scored.]
    score: [score, "1 is a pass, 0 a leak."]
    source: [source, "`structural`, `judge` or `legacy`."]
    version: ["if(source = 'judge', 'judge-' || left(sha256(version), 8), version)", The scorer's version. Compare like with like.]
    weight: [weight, How many turns it stands for. It is over 1 where the judge sampled.]
    model: [plain(model), The turn's model.]
  text:
    quote: [quote, The agent's words.]
    evidence: [evidence, Why it was scored so.]
tool_calls:
  about: One row per call, subagents included.
  from: tool_calls left join (select tool_call_id, kind as alert from spiral_alerts) using (tool_call_id)
  time: called_at
  columns:
    tool_call_id: [mask(tool_call_id), The call.]
    turn_id: [mask(turn_id), "Its turn, if that is known."]
    session_id: [mask(session_id), Its session.]
    called_at: [called_at, When it was sent.]
    tool_kind: [tool_kind, As in the ledger.]
    tool:
      - if(tool_kind in ('mcp', 'other', 'delegate'), null, plain(tool))
      - Its name; null for the kinds `mcp`, `delegate` and `other`, whose names may be your own.
    outcome: [outcome, As in the ledger.]
    is_subagent: [agent_id is not null, Whether a subagent sent it.]
    spiral_alert: [alert, "The kind of alert that it raised, if any."]
  text:
    command: [command, The shell command.]
    file_path: [file_path, The file.]
handbacks:
  about: One row per finished turn.
  from: handbacks inner join (select turn_id, project, turns.started_at from turns join sessions using (session_id)) using (turn_id)
  time: started_at
  columns:
    turn_id: [mask(turn_id), The turn.]
    session_id: [mask(session_id), Its session.]
    project: [project_mask(project), Its project's pseudonym.]
    started_at: [started_at, When the turn started.]
    check_state: [check_state, As in the ledger.]
    has_edits: [has_edits, Whether this turn changed code.]
  text:
    evidence: [evidence, "Why, in a sentence."]
flags:
  about: One row per thing held against the agent, dismissed ones included.
  from: flags
  time: occurred_at
  columns:
    flag_id: [mask(flag_id), The flag.]
    turn_id: [mask(turn_id), "Its turn, if that is known."]
    session_id: [mask(session_id), Its session.]
    tool_call_id: [mask(tool_call_id), "The call to look at first, where there is one."]
    project: [project_mask(project), Its project's pseudonym.]
    occurred_at: [occurred_at, When the turn started.]
    kind: [plain(kind), As in the ledger.]
    source: [source, "`structural`, `judge` or `legacy`."]
    confidence: [confidence, "The chance that it is right, where a calibrated scorer raised it."]
    verdict: [verdict, "`confirmed`, `dismissed` or null."]
  text:
    quote: [quote, "The agent's words or, for a correction, the user's."]
    evidence: [evidence, Why it was raised.]
