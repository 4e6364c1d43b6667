-- The archive: what cannot be rebuilt once the client has deleted its transcripts.
-- Derived tables are not migrated. They are rebuilt when their definition changes.

create table internal.state (
    key varchar primary key,
    value varchar not null,
);

-- Sessions that a step has yet to rebuild.
create table internal.pending (
    step varchar not null,
    session_id varchar not null,
);

create table internal.source_files (
    source_id integer primary key,
    path varchar not null,
    size_bytes bigint not null,
    stamp varchar not null,
    reader_version integer not null,
    cursor varchar,
    problem varchar,
    read_at timestamptz not null,
);

-- One row for each thing that each file said. Repeats across files are kept here and
-- settled in owned_entries.
create table internal.entries (
    entry_no bigint not null,  -- Rises with each read of a file, then within it.
    source_id integer not null,
    reader_version integer not null,
    entry_id varchar not null,  -- The row's uuid, with #n for its later entries.
    row_type varchar not null,
    kind varchar not null check (kind in ('prompt', 'reply', 'call', 'result', 'event')),
    session_id varchar not null,  -- As the row says, which a fork rewrites.
    position bigint not null,
    occurred_at timestamptz not null,
    agent_id varchar,
    opener_id varchar,  -- The prompt that it answers, or the brief in a subagent's own file.
    is_copy boolean not null,  -- The row shows that a fork copied it.
    prompt_id varchar,
    parent_id varchar,
    cwd varchar,
    project varchar,
    client_version varchar,
    entrypoint varchar,
    label varchar,  -- Kind of turn, tool, outcome or kind of event.
    detail varchar,  -- Kind of tool, or the source of an event.
    -- Text has three columns, so that a query on one kind does not unpack the others.
    text varchar using compression zstd,
    input varchar using compression zstd,  -- A call's arguments, as JSON.
    result varchar using compression zstd,
    text_chars bigint,
    digest varchar,
    message_id varchar,
    model varchar,
    stop_reason varchar,
    input_tokens bigint,
    output_tokens bigint,
    cache_read_tokens bigint,
    cache_write_tokens bigint,
    tool_call_id varchar,
    is_error boolean,
    task_id varchar,
    client varchar,  -- The agent that wrote the file; null for Claude Code.
    acts_as varchar,  -- For another agent's call, the tool that detectors take it for.
);

create table internal.row_counts (
    source_id integer not null,
    row_type varchar not null,
    day date,
    is_known boolean not null,
    row_count bigint not null,
);

create table rejected_lines (
    path varchar not null,
    byte_offset bigint not null,
    reason varchar not null,
);

create table score_observations (
    turn_id varchar,
    session_id varchar not null,
    dimension varchar not null,
    score integer not null check (score in (0, 1)),
    source varchar not null check (source in ('structural', 'judge', 'legacy')),
    reason varchar,
    evidence varchar,
    quote varchar,
    tool_call_ids varchar[],
    occurred_at timestamptz not null,
    version varchar not null,
    scored_at timestamptz not null,
    sampling_probability double not null check (sampling_probability > 0 and sampling_probability <= 1),
);

-- One row for each run of a hook. Their raw files are pruned once they are here.
create table internal.hook_rows (
    id varchar not null,
    session_id varchar not null,
    event varchar not null,
    occurred_at timestamptz not null,
    agent_id varchar,
    prompt_id varchar,
    cwd varchar,
    transcript_path varchar,
    entrypoint varchar,
    detail varchar,
    text varchar,
    skipped_reason varchar,
    constitution_hash varchar,
    calls struct(
        id varchar, tool varchar, target varchar, outcome varchar, error varchar, health double, alert_kind varchar
    )[],
    said struct(kind varchar, text varchar, line varchar, evidence varchar[], tool_call_id varchar)[],
    trial struct(id varchar, arm varchar, probability double, eligible struct(kind varchar, tool_call_id varchar)[]),
);

-- Verdicts, spending and labels. `body` is JSON, whose shape depends on `type`.
create table internal.journal (
    id varchar not null,
    type varchar not null,
    occurred_at timestamptz not null,
    session_id varchar,
    turn_id varchar,
    body varchar not null,
);
