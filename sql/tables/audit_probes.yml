description: One row per run of a scenario in `beast audit`. Probes are in no other table.
group: judge
build: view
depends_on: [journal]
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
