description: "One row per time the user corrected the agent, after your marks and the judge's decisions."
group: behaviour
build: per_session
depends_on: [correction_readings, rulings, turns, journal]
key: [correction_id]
columns:
  correction_id: {type: varchar, about: "`prompt_turn_id`, a colon, and a number that is 0 for the turn's prompt. An imported one starts `legacy:`."}
  session_id: {type: varchar, about: "The session in which the user said it. For an imported one, `sessions` may have no such row."}
  prompt_turn_id: {type: varchar, about: "The turn that the words opened, or were typed during; null for an imported one that matches none.", references: turns}
  corrected_turn_id:
    type: varchar
    about: The last turn in which the agent had answered. For a refusal or words typed mid-turn, the running turn.
    references: turns
  source:
    type: varchar
    about: >-
      How it is known: from the `prompt`, from the agent's `admission` where the prompt alone was not enough,
      from words typed with a `refusal` or `mid_turn`, or from an imported `legacy` record.
    values: [prompt, admission, refusal, mid_turn, legacy]
  reason:
    type: varchar
    about: >-
      What the user reported: a problem that outlived a fix, work that is wrong, something the agent did or
      left out (`blame`), something that does not work (`fault`), or a pasted error.
    values: [still_broken, wrong, blame, fault, error_log, other]
  quote: {type: varchar, about: "The user's words, at most 240 characters."}
  occurred_at: {type: timestamptz, about: "When that turn started or, for an imported one, when it was logged."}
  confidence: {type: double, about: "The chance that it is a correction, by the scorer; null where that gives none.", at_least: 0, at_most: 1}
