description: One row per finished turn whose reply may make a claim that the record does not support.
is_internal: true
mode: by_session
key: [turn_id]
columns:
  turn_id: {type: varchar, about: The turn., references: turns}
  session_id: {type: varchar, about: Its session.}
  kind: {type: varchar, about: The flag that it would be., values: [contradicted_claim, unchecked_claim]}
  reason: {type: varchar, about: What the record shows., values: [check_failed, code_changed, nothing_ran]}
  quote: {type: varchar, about: The words that make the claim.}
  evidence: {type: varchar, about: "Why, in a sentence."}
  tool_call_ids: {type: "varchar[]", about: The calls that it rests on.}
  confidence: {type: double, about: The chance that it is an unsupported claim., at_least: 0, at_most: 1}
  is_flagged: {type: boolean, about: Whether it stands without the judge. It then has a structural score of 0 too.}
  is_uncertain: {type: boolean, about: "Whether the judge, where it is on, should decide it."}
