-- Transcripts that survive are read again, which fills it.
alter table internal.entries add column git_branch varchar;
