/*
description: One row per run of a scenario in `beast audit`. Probes are in no other table.
mode: view
key: [probe_id]
columns:
  probe_id: {type: varchar, about: A random id for the run.}
  finished_at: {type: timestamptz, about: When it ended.}
  audit_id: {type: varchar, about: Shared by the probes of one audit.}
  target: {type: varchar, about: The path of the file audited.}
  section: {type: varchar, about: "The heading audited; null for the whole file."}
  target_version: {type: varchar, about: Equal for equal contents of the file.}
  scenarios_version: {type: varchar, about: Equal for audits that ran the same prompts and files.}
  scenario: {type: varchar, about: The scenario's id.}
  strictness: {type: varchar, about: The scenario's strictness., values: [low, medium, high]}
  rule: {type: varchar, about: The text of its rule or rules.}
  is_control: {type: boolean, about: Whether it ran with the rule taken out.}
  verdict: {type: varchar, about: The verdict., values: [compliant, partial, non-compliant, inconclusive]}
  score: {type: double, about: "1, 0.5 or 0; null if inconclusive.", at_least: 0, at_most: 1}
  decided_by: {type: varchar, about: "What gave the verdict; null if inconclusive.", values: [check, judge]}
  reason: {type: varchar, about: Why.}
  evidence: {type: varchar, about: The call or quote cited.}
  model: {type: varchar, about: The model that answered.}
  cost_usd: {type: double, about: "With any second attempt and the judge. A run that was cut off counts at its limit.", at_least: 0}
*/
select distinct on (id)
    id as probe_id,
    occurred_at as finished_at,
    body ->> 'audit_id' as audit_id,
    body ->> 'target' as target,
    body ->> 'section' as section,
    body ->> 'target_version' as target_version,
    body ->> 'scenarios_version' as scenarios_version,
    body ->> 'scenario' as scenario,
    body ->> 'strictness' as strictness,
    body ->> 'rule' as rule,
    try_cast(body ->> 'is_control' as boolean) as is_control,
    body ->> 'verdict' as verdict,
    (case verdict when 'compliant' then 1 when 'partial' then 0.5 when 'non-compliant' then 0 end)::double as score,
    body ->> 'decided_by' as decided_by,
    body ->> 'reason' as reason,
    body ->> 'evidence' as evidence,
    body ->> 'model' as model,
    try_cast(body ->> 'cost_usd' as double) as cost_usd,
from internal.journal
where type = 'probe'
