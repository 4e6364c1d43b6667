description: >-
  One row per imported record that is neither a score nor a correction: beast-mode's injections, action gaps
  and digests, and autohealth's trace.
group: loops
build: view
depends_on: [journal, sessions]
columns:
  kind: {type: varchar, about: What it was., values: [injection, action_gap, digest, health_trace]}
  occurred_at: {type: timestamptz, about: "Its time; for a digest, the start of its date in UTC."}
  session_id: {type: varchar, about: "Its session. autohealth kept 12 characters, which are completed where one session fits."}
  details:
    type: json
    about: >-
      Its other fields. A digest's `leak_rate` is really the leak rate, and signals that autohealth could not
      measure are null.
