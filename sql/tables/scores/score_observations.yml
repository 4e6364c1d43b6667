description: One row per score ever given, by any version of any detector.
mode: archive
columns:
  turn_id: {type: varchar, about: "The turn; null for an imported score that matches none.", references: turns}
  session_id: {type: varchar, about: The turn's session.}
  dimension: {type: varchar, about: What was scored.}
  score: {type: integer, about: "1 is a pass, 0 a leak.", values: [0, 1]}
  source: {type: varchar, about: Who scored it., values: [structural, judge, legacy]}
  reason: {type: varchar, about: "A short code for why, such as `nothing_ran`."}
  evidence: {type: varchar, about: "Why, in a sentence."}
  quote: {type: varchar, about: The agent's words that it rests on.}
  tool_call_ids: {type: "varchar[]", about: The calls that it rests on.}
  occurred_at: {type: timestamptz, about: When the turn started.}
  version: {type: varchar, about: "The judge's version, or the detector's, with a suffix where your settings change it."}
  scored_at: {type: timestamptz, about: When the score was given.}
  sampling_probability: {type: double, about: The chance that this turn was picked for scoring., at_least: 0, at_most: 1}
