description: One row per phrase of the blocklist, as it stands today.
mode: rebuilt
key: [phrase_id]
columns:
  phrase_id: {type: varchar, about: "`ph_` and six hex digits."}
  phrase: {type: varchar, about: "The words, matched literally and whole, in any case."}
  status: {type: varchar, about: Where it is in its life cycle., values: [candidate, active, retired]}
  dimension: {type: varchar, about: The dimension that most of its examples leaked on.}
  source: {type: varchar, about: What found it., values: [offline, haiku, manual]}
  hits: {type: integer, about: The most leaking turns that one pass has found it in., at_least: 0}
  examples: {type: "varchar[]", about: Up to five of their quotes.}
  first_seen_at: {type: timestamptz, about: When it was added.}
  last_seen_at: {type: timestamptz, about: When a pass last found it in a new leak.}
  promoted_at: {type: timestamptz, about: When it last became active.}
  last_triggered_at: {type: timestamptz, about: When the agent last used it while it was active.}
  trigger_count: {type: bigint, about: The turns that used it while it was active., at_least: 0}
  is_injected: {type: boolean, about: Whether it is among the five that the agent is shown.}
  outcome:
    type: varchar
    about: "What has followed its promotion; null before that. `wording_fell` means that too few turns were scored to say more."
    values: [not_enough_data, no_change, wording_fell, wording_only, applies_less, leak_fell]
