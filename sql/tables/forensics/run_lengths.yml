description: One row per state and length of run. How long an agent stays on one tool, or in one mode.
mode: rebuilt
key: [alphabet, state, length]
columns:
  alphabet: {type: varchar, about: "Whether states are tools or modes. Tools past the 40 commonest are `(other)`.", values: [tool, mode]}
  state: {type: varchar, about: The tool or mode.}
  length: {type: integer, about: Calls in a row.}
  run_count: {type: bigint, about: Runs of that length.}
